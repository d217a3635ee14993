/* Zoetrope: 3D physics in which the world is a value. This header includes all the others
 * but scene.h, which belongs to a library of its own. */
#ifndef ZOETROPE_ZOETROPE_H
#define ZOETROPE_ZOETROPE_H

#include <zoetrope/body.h>
#include <zoetrope/character.h>
#include <zoetrope/draw.h>
#include <zoetrope/edits.h>
#include <zoetrope/engine.h>
#include <zoetrope/events.h>
#include <zoetrope/exact_math.h>
#include <zoetrope/history.h>
#include <zoetrope/joints.h>
#include <zoetrope/motion.h>
#include <zoetrope/query.h>
#include <zoetrope/replay.h>
#include <zoetrope/shape.h>
#include <zoetrope/snapshot.h>
#include <zoetrope/soft.h>
#include <zoetrope/types.h>
#include <zoetrope/vehicles.h>
#include <zoetrope/world.h>

#endif
