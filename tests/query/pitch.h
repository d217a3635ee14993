/* Characters among loose bodies, on a floor. Each stands at first on the x axis. */
#ifndef ZOE_TESTS_QUERY_PITCH_H
#define ZOE_TESTS_QUERY_PITCH_H

#include "stage.h"

typedef struct player {
    zoe_character_desc desc;
    zoe_character_input input;
    zoe_character self;
    uint32_t flags; /* Of all the moves of the latest play. */
    zoe_touch touches[8];
    size_t touch_count; /* Of the latest move. */
} player;

typedef struct pitch {
    stage *s;
    double rate;
    zoe_body_id floor;
    player players[2];
    uint32_t player_count;
    zoe_body_id watched; /* The latest loose body. */
    double top_speed;    /* That it has had. */
} pitch;

/* Tick rates to try. */
extern const double PITCH_RATES[3];

void open_pitch(pitch *p, stage *s, double rate);
player *add_player(pitch *p, double x, double y, bool has_body);

/* A dynamic body at rest, for add_loose or add_body. */
zoe_body_desc loose(const zoe_shape *shape, float mass, double x, double y);
zoe_body_id add_loose(pitch *p, zoe_body_desc desc);

/* Each tick is followed by the players' moves. */
void play_tick(pitch *p);
void play_for(pitch *p, double seconds);

zoe_body_state state_of(const pitch *p, zoe_body_id id);
/* NULL if the latest move had none such. */
const zoe_touch *touch_of(const player *who, zoe_body_id id, zoe_touch_kind kind);

#endif
