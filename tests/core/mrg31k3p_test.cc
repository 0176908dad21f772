// The expected values are those that clRNG and SSJ publish.
#include "core/samplers/mrg31k3p.h"

#include <gmock/gmock.h>

#include <random>

namespace mcpi {
namespace {

using testing::ElementsAre;

double draw(Mrg& generator) { return mrg_next(&generator) * 0x1p-32; }
int roll(Mrg& generator) { return 1 + static_cast<int>(6 * draw(generator)); }

TEST(Mrg31k3p, StreamZeroStartsAsPublished) {
  Mrg generator = mrg_stream(0);
  for (const double expected : {0.7353244530968368, 0.6142074400559068, 0.11007806099951267}) {
    EXPECT_EQ(draw(generator), expected);
  }
  generator = mrg_stream(0);
  for (const int expected : {5, 4, 1, 4, 3, 1, 4, 6, 6, 6}) EXPECT_EQ(roll(generator), expected);
}

TEST(Mrg31k3p, LaterStreamsStartAsPublished) {
  EXPECT_THAT(mrg_stream(1).x, ElementsAre(336690377, 597094797, 1245771585));
  EXPECT_THAT(mrg_stream(1).y, ElementsAre(85196284, 523477687, 2094976052));
  u64 number = 1;
  for (const double expected : {0.5180770065635443, 0.8423425843939185, 0.07513022050261497}) {
    Mrg generator = mrg_stream(number++);
    EXPECT_EQ(draw(generator), expected);
  }
}

TEST(Mrg31k3p, GivesTheResultOfClrngsTutorial) {
  Mrg streams[] = {mrg_stream(0), mrg_stream(1), mrg_stream(2)};
  int count = 0;
  for (int i = 0; i < 100; ++i) {
    const double u = draw(streams[i % 2]);
    count += roll(streams[2]) * u < 2;
  }
  EXPECT_EQ(count, 68);
}

TEST(Mrg31k3p, AStepEqualsItsMatrixEvenAtTheEdges) {
  std::mt19937 random(1);
  const auto word = [&](u32 modulus) {
    const u32 choices[] = {0, 1, 65535, 65536, modulus - 1, static_cast<u32>(random() % modulus)};
    return choices[random() % std::size(choices)];
  };
  for (int i = 0; i < 20'000; ++i) {
    Mrg generator{{word(kMrgM1), word(kMrgM1), word(kMrgM1)}, {word(kMrgM2), word(kMrgM2), word(kMrgM2)}};
    const Mrg expected = mrg_jump(generator, mrg_jumps());
    mrg_next(&generator);
    ASSERT_THAT(generator.x, testing::ElementsAreArray(expected.x));
    ASSERT_THAT(generator.y, testing::ElementsAreArray(expected.y));
  }
}

TEST(Mrg31k3p, SkipsMoreThanTwoToThe64Draws) {
  Mrg skipped = mrg_skip_samples(mrg_stream(7), u64{1} << 59, 1024);
  Mrg jumped = mrg_jump(mrg_stream(7), mrg_jumps() + 69);
  EXPECT_EQ(mrg_next(&skipped), mrg_next(&jumped));
}

}  // namespace
}  // namespace mcpi
