"""Each sampler's points, slowly and plainly, from docs/samplers.md. It shares no code with the product."""

from functools import reduce
from operator import xor

from scipy.stats import qmc

WORD = 2**32
KUO = [1, 182667, 213731, 255351, 96013]


def philox_block(seed, column, lane, row):
    a, b, c, d = column, lane, row // WORD, row % WORD
    for turn in range(10):
        key = (seed + turn * 0x9E3779B9) % WORD, (seed // WORD + turn * 0xBB67AE85) % WORD
        first, second = a * 0xD2511F53, c * 0xCD9E8D57
        a, b, c, d = second >> 32 ^ b ^ key[0], second % WORD, first >> 32 ^ d ^ key[1], first % WORD
    return a, b, c, d


def philox(seed, count, dimensions, replicate):
    return [
        [philox_block(seed, j // 2, i // 2 % 1024, i // 2048)[i % 2 * 2 + j % 2] for j in range(dimensions)]
        for i in range(count)
    ]


def curand(seed, count, dimensions, replicate):
    return [
        [philox_block(seed, j // 4, 0, i % WORD * WORD + i // WORD)[j % 4] for j in range(dimensions)]
        for i in range(count)
    ]


def in_rows(words, count, dimensions):
    return [[next(words) for _ in range(dimensions)] for _ in range(count)]


def sfc32(seed, count, dimensions, replicate):
    def words():
        for run in range(count):
            a, b, c, _ = philox_block(seed, 0, 1024, run)
            for counter in range(max(1, 1024 // dimensions) * dimensions):
                yield (word := (a + b + counter) % WORD)
                a, b, c = b ^ b >> 9, c * 9 % WORD, ((c << 21 | c >> 11) + word) % WORD

    return in_rows(words(), count, dimensions)


def mrg31k3p(seed, count, dimensions, replicate):
    def component(weights, modulus):
        def product(left, right):
            return [[sum(row[k] * right[k][j] for k in range(3)) % modulus for j in range(3)] for row in left]

        step, jump = [weights, [1, 0, 0], [0, 1, 0]], [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
        for bit in f"{seed << 134:b}":
            jump = product(product(jump, jump), step) if bit == "1" else product(jump, jump)
        state = [12345 * sum(row) % modulus for row in jump]
        while True:
            state = [sum(w * s for w, s in zip(weights, state, strict=True)) % modulus, *state[:2]]
            yield state[0]

    pairs = zip(
        component([0, 2**22, 129], 2**31 - 1), component([2**15, 0, 32769], 2**31 - 21069), strict=True
    )
    return in_rows((2 * (x - y if x > y else x - y + 2**31 - 1) for x, y in pairs), count, dimensions)


def sobol(seed, count, dimensions, replicate):
    def scramble(word, random):
        return reduce(
            xor, (random[bit] >> 32 - bit for bit in range(1, 32) if word >> bit & 1), word ^ random[0]
        )

    randoms = [
        [word for k in range(8) for word in philox_block(seed, 8 * j + k, 1025, replicate)]
        for j in range(dimensions)
    ]
    plain = qmc.Sobol(dimensions, scramble=False, bits=32).random_base2((count - 1).bit_length())[:count]
    return [
        [scramble(int(u * WORD), random) for u, random in zip(row, randoms, strict=True)] for row in plain
    ]


def lattice(seed, count, dimensions, replicate):
    shifts = [philox_block(seed, j // 4, 1026, replicate)[j % 4] for j in range(dimensions)]
    return [
        [(int(f"{i:032b}"[::-1], 2) * KUO[j] + shifts[j]) % WORD for j in range(dimensions)]
        for i in range(count)
    ]


def cells(sampler, seed, count, dimensions=2, replicate=0):
    return globals()[sampler](seed, count, dimensions, replicate)


def is_hit(x, y):
    return (2 * x + 1) ** 2 + (2 * y + 1) ** 2 < 2**66
