/* Keeping the warm start true to the world after edits.
 *
 * The solver starts from the impulses of the tick before. A light body under a heavy load has large
 * ones that balance. If an edit takes away one side of that balance, the other side would fire the
 * body; and if just that side were dropped, the next body along would be fired instead. So the
 * surplus is followed along the path that the load took, and no further. Impulses that still
 * balance are left alone, so a world that is corrected in every tick stays stiff. */
#ifndef ZOE_TICK_EDIT_WARM_START_H
#define ZOE_TICK_EDIT_WARM_START_H

#include "world/draft.h"

/* These take a merged draft, and can leave its bodies' contacts in the engine's scratch. */

/* Shrinks every impulse in proportion if the substep is now shorter than it was. */
void zoe__rescale_impulses(draft *d);

/* Cuts the impulses that the draft's upsets have left unopposed, and forgets the upsets. Returns
 * false if it has certainly changed no contact. */
bool zoe__rebalance_impulses(draft *d);

#endif
