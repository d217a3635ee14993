/* Plays twenty seconds of the game in horde.h, and draws the arena every five. */
#include "horde.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    COLUMNS = 72,
    ROWS = 36
};

static void plot(char picture[ROWS][COLUMNS], double radius, zoe_position at, char mark) {
    int column = (int)((1 + at.x / radius) / 2 * COLUMNS);
    int row = (int)((1 - at.y / radius) / 2 * ROWS);
    if (column >= 0 && column < COLUMNS && row >= 0 && row < ROWS)
        picture[row][column] = mark;
}

static void draw(const horde *game, zoe_position player) {
    char picture[ROWS][COLUMNS];
    memset(picture, ' ', sizeof picture);
    double radius = horde_arena_radius(game->rules);
    for (int step = 0; step < 628; step++) {
        zoe_position rim = {radius * zoe_cos(step / 100.0), radius * zoe_sin(step / 100.0), 0};
        plot(picture, radius, rim, '.');
    }
    for (uint32_t i = 0; i < game->count; i++)
        plot(picture, radius, game->poses[i].position, 'o');
    plot(picture, radius, player, '@');
    for (int row = 0; row < ROWS; row++)
        printf("%.*s\n", COLUMNS, picture[row]);
    printf("tick %" PRIu64 ": %" PRIu32 " units, %" PRIu64 " struck down, hash %016" PRIx64 "\n",
           zoe_world_tick_count(game->world), game->count, game->struck,
           zoe_world_hash(game->world));
}

int main(void) {
    const horde_rules rules = {
        .units = 1000, .arrivals = 2, .view = 30, .motion = ZOE_MOTION_PARTICLE};
    zoe_engine *engine = NULL;
    horde game = {0};
    zoe_status status = zoe_engine_create(NULL, &engine);
    if (status == ZOE_OK)
        status = horde_open(&game, engine, rules, NULL, 0);
    for (uint64_t tick = 1; tick <= 1200 && status == ZOE_OK; tick++) {
        status = horde_step(&game, horde_stroll(tick));
        if (tick % 300 == 0)
            draw(&game, horde_stroll(tick));
    }
    if (status != ZOE_OK)
        (void)fprintf(stderr, "horde: %s: %s\n", zoe_status_name(status), zoe_last_error());
    horde_close(&game);
    zoe_engine_destroy(engine);
    return status != ZOE_OK;
}
