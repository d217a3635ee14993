"""Nothing is freed while Python can reach it, and nothing later. An engine's count of its memory
shows both, where a use after free would most often go unseen."""

import asyncio
import gc
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import push, run_program, space, ticked

import zoetrope as zoe

HEIGHTS = np.zeros((300, 300))


def land():
    return zoe.Shape.heightfield(HEIGHTS)


def landscape():
    edits = zoe.Edits()
    edits.spawn(land(), id=0, motion="static")
    return zoe.World().commit(edits)


def recorded():
    with zoe.Recorder(landscape()) as recorder:
        recorder.advance(landscape())
    return recorder.to_bytes()


def spawned():
    history, edits = zoe.History(zoe.World(), 2), zoe.Edits()
    edits.spawn_many(zoe.BodyDesc(motion="static"), shape=(land() for _ in range(2)))
    history.advance(edits)
    return history.edits(0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: zoe.BodyDesc(shape=land()).replace(mass=1),
        lambda: zoe.ShapeCast(zoe.Volume(land())).volume,
        lambda: zoe.ShapeCast(zoe.Volume(land())).volume.replace(pose=zoe.Pose()),
        lambda: landscape().body_desc(0),
        lambda: landscape().shapes,
        lambda: landscape().advance(),
        lambda: land().scaled((2, 2, 2)).describe(),
        lambda: zoe.Worlds([landscape()] * 2).advance().tick()[1:].replace(0, landscape())[0],
        lambda: zoe.History(landscape(), 2).advance(),
        lambda: zoe.GameHistory(landscape(), 2, lambda world, *_: world, None).advance(),
        lambda: zoe.Replay(recorded()).step(),
        spawned,
    ],
)
def test_a_result_keeps_what_it_needs_and_no_longer(make):
    with zoe.Engine(1) as engine:
        result = make()
    gc.collect()
    engine.trim()
    assert engine.memory > HEIGHTS.size * 4
    del result
    engine.trim()
    assert engine.memory < HEIGHTS.size


def test_a_finaliser_may_use_what_its_object_holds():
    """The collector finalises a cycle's older members first, and does so at exit too."""
    program = """
        import gc, os, numpy as np

        class Owner:
            def __init__(self, engine, shape):
                engine.trim()
                self.engine, self.shape, self.held, self.cycle = engine, shape, engine.memory, self

            def __del__(self):
                self.engine.trim()
                os.write(1, b"kept " if self.engine.memory == self.held else b"freed ")

        def owner():
            with zoe.Engine(1) as engine:
                return Owner(engine, zoe.Shape.heightfield(np.zeros((300, 300))))

        owner()
        gc.collect()
        until_exit = owner()
    """
    assert run_program(program) == "kept kept "


def test_a_forked_child_can_tick():
    program = """
        import multiprocessing, numpy as np

        edits = zoe.Edits()
        edits.spawn_many(zoe.Shape.sphere(1), position=np.outer(range(20000), (3, 0, 0)))
        with zoe.Engine(2):
            world = zoe.World().tick(edits)
            with multiprocessing.get_context("fork").Pool(1) as pool:
                print(pool.apply(zoe.World.tick, [world]) == world.tick())
    """
    assert run_program(program) == "True\n"


def test_each_task_keeps_the_engine_that_it_entered():
    async def task():
        with zoe.Engine(1) as engine:
            await asyncio.sleep(0)
            kept = zoe.Engine.current() is engine
            return kept and await asyncio.to_thread(zoe.Engine.current) is not engine

    async def both():
        return await asyncio.gather(task(), task())

    assert asyncio.run(both()) == [True, True]


def test_other_threads_run_during_a_tick():
    """Only a thread that runs while the engine is inside a tick can find it busy."""
    world, engine, stop = space(2000), zoe.Engine(1), threading.Event()

    def tick():
        with engine:
            for _ in range(10000):
                try:
                    world.tick()
                except zoe.BusyError:
                    pass
                if stop.is_set():
                    break

    with ThreadPoolExecutor(1) as pool:
        ticking = pool.submit(tick)
        with pytest.raises(zoe.BusyError):
            while not ticking.done():
                engine.trim()
        stop.set()
        ticking.result()


def together(*jobs, times=200):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            return list(pool.map(lambda job: [job() for _ in range(times)], jobs))
    finally:
        sys.setswitchinterval(interval)


def test_threads_tick_one_world_with_engines_of_their_own():
    world, edits = space(50), push(0, (1, 0, 0))
    results = together(*[lambda: world.tick(edits).hash] * 4)
    assert np.unique(np.array(results, np.uint64)).tolist() == [world.tick(edits).hash]


def test_no_edit_is_lost_from_a_list_that_threads_share():
    history, edits, a, b = zoe.History(space(), 4), zoe.Edits(), zoe.Edits(), zoe.Edits()
    together(
        lambda: edits.add_impulses([0] * 64, (0, 2**-6, 0)),
        lambda: edits.add_impulse(0, (0, 1, 0)),
        lambda: history.advance(edits),
        lambda: (history.newest.hash, list(history), edits.copy()),
        lambda: a.extend(b),
        lambda: b.extend(a),
    )
    assert history.advance(edits).state(0).velocity.y == 200


def test_threads_share_a_replay():
    with zoe.Recorder(world := space()) as recorder:
        for _ in range(4):
            world = recorder.advance(world)
    replay = zoe.Replay(recorder.to_bytes())
    seen = together(lambda: replay.seek(0), lambda: replay.seek(4), lambda: replay.world)
    assert (set(seen[0]), set(seen[1])) == ({space()}, {ticked(space(), 4)})
    assert set(seen[2]) <= {space(), world}
