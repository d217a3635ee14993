import weakref

import pytest
from support import SPHERE, push, space, ticked

import zoetrope as zoe

EAST = (1, 0, 0)


def history_of(ticks):
    history = zoe.History(space(), 8)
    for _ in range(ticks):
        history.advance()
    return history


def test_a_history_keeps_the_last_ticks():
    history = history_of(10)
    assert history.ticks == range(2, 11) and 1 not in history
    assert list(history) == [ticked(space(), tick) for tick in history.ticks]
    for absent in 1, 11, -1:
        with pytest.raises(zoe.NotFoundError, match="ticks 2 to 10"):
            history[absent]
    assert history.rewind(4) == history.newest == ticked(space(), 4)


def test_a_correction_gives_what_would_have_happened():
    history, edits = history_of(6), push(0, EAST)
    old = history.newest
    assert history.correct(2, edits) == ticked(ticked(space(), 2).tick(edits), 3)
    history.edits(2).clear()
    assert history.edits(2).to_bytes() == edits.to_bytes()
    assert history.correct_many(2, [zoe.Edits(), None]) == old
    assert history.replace(ticked(space(2), 3)) == ticked(space(2), 6)
    assert history.ticks[0] == 3


def test_a_games_state_rolls_back_with_its_world():
    shots, lists = set(), []

    def step(world, fired, edits):
        lists.append(edits)
        if world.tick_count not in shots:
            return fired
        return (*fired, edits.spawn(SPHERE, position=(0, 5 * world.tick_count, 0)))

    game = zoe.GameHistory(space(), 8, step, (), stream=1)
    for _ in range(4):
        game.advance(push(0, EAST))
    assert game.state() == ()
    shots |= {1, 2}
    world, first = game.rerun(1), 2 * zoe.FIRST_AUTOMATIC_ID
    assert (game.state(2), game.state()) == ((first,), (first, first + 1))
    assert world.bodies.tolist() == [0, 1, 2, first, first + 1]
    lists[-2].clear()
    assert (len(game.edits(2)), len(game.all_edits(2))) == (1, 2)
    game.replace_game(game[2], ("server",))
    assert game.state() == ("server", first + 1)


@pytest.mark.parametrize("error", [KeyError("mine"), KeyboardInterrupt(), StopIteration()])
def test_what_a_step_raises_comes_out_and_changes_nothing(error):
    failing = []

    def step(world, count, edits):
        if failing:
            raise error
        return count + 1

    game = zoe.GameHistory(space(), 8, step, 0)
    world = game.advance()
    failing.append(True)
    with pytest.raises(type(error)) as raised:
        game.correct(0, push(0, EAST))
    assert raised.value is error and (game.newest, game.state()) == (world, 1)
    failing.clear()
    game.advance()
    assert game.state() == 2


def test_a_step_may_read_its_history_and_run_another_but_not_change_its_own():
    inner = zoe.GameHistory(space(), 2, lambda world, count, edits: count + 1, 0)

    def step(world, state, edits):
        inner.advance()
        with pytest.raises(zoe.BusyError):
            game.rewind(0)
        return game.newest, inner.state()

    game = zoe.GameHistory(space(), 2, step, None)
    game.advance()
    assert game.state() == (space(), 1)


def test_old_states_are_let_go():
    class State:
        pass

    alive = weakref.WeakSet()

    def step(*_):
        alive.add(state := State())
        return state

    game = zoe.GameHistory(space(), 4, step, None)
    for _ in range(100):
        game.advance()
    assert 5 <= len(alive) <= 10 and all(game.state(tick) in alive for tick in game.ticks)


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_recording_plays_back(on_disk, tmp_path):
    path, worlds = tmp_path / "replay" if on_disk else None, [space()]
    with zoe.Recorder(worlds[0], path, keyframe_interval=2) as recorder:
        worlds.append(recorder.commit(worlds[-1], push(0, EAST)))
        worlds.append(recorder.advance(worlds[-1], push(1, EAST)))
        worlds.append(worlds[-1].tick())
        recorder.add(None, worlds[-1])
        with pytest.raises(zoe.ArgumentError):
            recorder.advance(worlds[0])
    data = path.read_bytes() if on_disk else recorder.to_bytes()
    replay = zoe.Replay.load(path) if on_disk else zoe.Replay(data)
    assert [replay.world, *replay] == worlds and replay.at_end
    assert replay.report == zoe.Replay.verify(data)
    assert (replay.report.steps, replay.report.keyframes, replay.report.cut_off) == (3, 2, False)
    assert replay.seek(1) == worlds[2]


def test_a_replay_that_differs_says_so():
    with zoe.Recorder(space()) as recorder:
        recorder.add(None, space().tick(push(0, EAST)))
    with pytest.raises(zoe.DivergedError, match="tick 1"):
        zoe.Replay.verify(recorder.to_bytes())
