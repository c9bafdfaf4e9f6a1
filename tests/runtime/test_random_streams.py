import random

from pyoctave.runtime.random_streams import RandomGenerators


def test_a_seed_produces_pythons_stream_for_any_read_size():
    generators = RandomGenerators()
    generators.seed_all(42)
    stream = generators.uniform
    drawn = [
        stream.read_next(),
        *stream.read_array(1000),
        stream.read_next(),
        *stream.read_array(3),
    ]
    model = random.Random(42)
    assert drawn == [model.random() for _ in drawn]


def test_seeding_keeps_the_buffers_that_jit_code_references(octave):
    generators = octave.interp.get_state(RandomGenerators)
    buffers = generators.uniform.buffer, generators.normal.cursor
    octave('rand (); rng (1); randn ("seed", 2); rand ("state", rand ("state"));')
    assert generators.uniform.buffer is buffers[0]
    assert generators.normal.cursor is buffers[1]


def test_scalar_randi_draws_as_an_array_of_one_does(octave):
    draws = "rng (3); for n = [1:40, 2^32] k = randi ({}); printf ('%d ', k); end"
    assert octave(draws.format("n")) == octave(draws.format("[1, n], 1, 1"))


def test_one_seed_makes_every_distribution_repeatable(octave):
    draws = "printf ('%.17g ', rand, randn, rande, randg (2), randp (50), randperm (5))"
    outputs = []
    for seed in (1, 1, 2):
        octave.interp.get_state(RandomGenerators).seed_all(seed)
        outputs.append(octave(draws))
    assert outputs[0] == outputs[1] != outputs[2]
