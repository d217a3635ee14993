/* The table of families. A new one is a folder beside this file, and a row here. */
#include "tick/solve/families.h"

#include "tick/solve/schedule.h"
#include "tick/solve/shared/family.h"

extern const constraint_family AT_EACH_WIDTH(zoe__contact_family);
extern const constraint_family AT_EACH_WIDTH(zoe__particle_family);
extern const constraint_family AT_EACH_WIDTH(zoe__joint_family);
extern const constraint_family AT_EACH_WIDTH(zoe__wheel_family);

void zoe__list_constraints(const workspace *work, const step_laws *laws,
                           const contact_set *contacts, const joint_links *joints,
                           const wheel_links *wheels, constraint_set *constraints) {
    const struct {
        const constraint_family *family;
        const void *source;
    } table[] = {
        {OF_WIDTH(work, zoe__contact_family), contacts},
        {OF_WIDTH(work, zoe__particle_family), contacts},
        {OF_WIDTH(work, zoe__joint_family), joints},
        {OF_WIDTH(work, zoe__wheel_family), wheels},
    };
    constraints->count = constraints->kind_count = 0;
    constraints->turn_bytes = OF_WIDTH(work, zoe__schedule)->turn_bytes();
    for (size_t k = 0; k < COUNT_OF(table); k++)
        add_family(laws, table[k].family, table[k].source, constraints);
}
