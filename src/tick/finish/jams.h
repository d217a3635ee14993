/* Relieve jams. A kinematic body stops for nothing, so what it crushes against a wall, or against
 * another, overlaps however stiff its contacts are. More effort would only store more energy in
 * them, and shoot the bodies out. So such an island goes back to the base effort.
 *
 * An island is jammed if a kinematic body is deep in it or drives deeper, with far more impulse
 * than all its mass could take. A machine that is joined to something fixed never is: its motors
 * and levers can explain any force. */
#ifndef ZOE_TICK_FINISH_JAMS_H
#define ZOE_TICK_FINISH_JAMS_H

#include "tick/finish/move_bodies.h"

/* After the bodies are moved. Those of a jammed island then ask for nothing. */
zoe_status zoe__relieve_jams(const workspace *work, const joint_links *joints,
                             const body_mover *mover);

#endif
