#include "pitch.h"

const double PITCH_RATES[3] = {30, 60, 144};

void open_pitch(pitch *p, stage *s, double rate) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.tick_rate = rate;
    settings.strict = 1;
    reset_stage(s, &settings);
    *p = (pitch){.s = s, .rate = rate, .watched = ZOE_NO_ID};
    p->floor = add_static(s, place(make_plane(s->f), 0, 0, 0));
}

player *add_player(pitch *p, double x, double y, bool has_body) {
    player *who = &p->players[p->player_count++];
    *who = (player){.desc = ZOE_CHARACTER_DESC_INIT,
                    .input = ZOE_CHARACTER_INPUT_INIT,
                    .self = ZOE_CHARACTER_INIT};
    who->self.position = (dvec3){x, y, 0};
    if (has_body)
        assert_ok(zoe_character_spawn(p->s->edits, &who->desc, ZOE_NO_ID, &who->self));
    return who;
}

zoe_body_desc loose(const zoe_shape *shape, float mass, double x, double y) {
    zoe_body_desc desc = body_at(place(shape, x, y, 0), ZOE_MOTION_DYNAMIC);
    desc.mass = mass;
    return desc;
}

zoe_body_id add_loose(pitch *p, zoe_body_desc desc) {
    p->watched = add_body(p->s, desc);
    return p->watched;
}

void play_tick(pitch *p) {
    advance(p->s, 1);
    if (p->watched != ZOE_NO_ID)
        p->top_speed = greater(p->top_speed, v3_length(state_of(p, p->watched).velocity));
    for (player *who = p->players; who < p->players + p->player_count; who++) {
        assert_ok(zoe_character_move_touching(p->s->world, &who->desc, NULL, &who->input,
                                              &who->self, p->s->edits, who->touches,
                                              COUNT_OF(who->touches), &who->touch_count));
        who->flags |= who->self.flags;
    }
}

void play_for(pitch *p, double seconds) {
    for (uint32_t i = 0; i < p->player_count; i++)
        p->players[i].flags = 0;
    for (int tick = 0; tick < (int)(seconds * p->rate + 0.5); tick++)
        play_tick(p);
}

zoe_body_state state_of(const pitch *p, zoe_body_id id) {
    zoe_body_state is;
    assert_ok(zoe_world_body_state(p->s->world, id, &is));
    return is;
}

const zoe_touch *touch_of(const player *who, zoe_body_id id, zoe_touch_kind kind) {
    for (size_t i = 0; i < who->touch_count && i < COUNT_OF(who->touches); i++)
        if (who->touches[i].body == id && who->touches[i].kind == kind)
            return &who->touches[i];
    return NULL;
}
