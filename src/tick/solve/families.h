/* List constraints: describes the step's contacts and joints in the one form that the graph and the
 * solver know. The set points into its inputs. */
#ifndef ZOE_TICK_SOLVE_FAMILIES_H
#define ZOE_TICK_SOLVE_FAMILIES_H

#include "tick/graph/constraints.h"
#include "tick/narrow/wheel_links.h"

void zoe__list_constraints(const workspace *work, const step_laws *laws,
                           const contact_set *contacts, const joint_links *joints,
                           const wheel_links *wheels, constraint_set *constraints);

#endif
