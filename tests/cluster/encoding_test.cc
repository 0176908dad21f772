#include "cluster/encoding.h"

#include <cmath>

#include "tests/engine/schedule/disguised_backend.h"
#include "tests/support/jobs.h"

namespace mcpi::cluster {
namespace {

template <class T>
T after_travel(const T& value) {
  return decode(parse<decltype(encode(value))>(encode(value).SerializeAsString()));
}

Problem model_with_data() {
  const model::Source source{"param y[]\nparam shift = 1\nout a = x * y[2] + shift\nout b = x",
                             {"x=0:2"},
                             {{"shift", 3}},
                             {{"y", {4, 5}}}};
  return {
      {Sampler::kLattice, ~u64{0}, {1, 201367}},
      std::make_shared<ModelProblem>(ModelProblem{model::compile(source), Precision::kSingle, {{0, 1}}, 512}),
      24};
}

TEST(Encoding, AModelArrivesAsItsProgramAndValues) {
  const Problem sent = model_with_data();
  const Problem arrived = after_travel(sent);
  EXPECT_EQ(arrived.sampling.sampler, Sampler::kLattice);
  EXPECT_EQ(arrived.sampling.seed, ~u64{0});
  EXPECT_EQ(arrived.sampling.generating_vector, sent.sampling.generating_vector);
  EXPECT_EQ(model::listing(arrived.model->model.program), model::listing(sent.model->model.program));
  EXPECT_EQ(arrived.model->model.values, sent.model->model.values);
  EXPECT_EQ(arrived.model->precision, Precision::kSingle);
  EXPECT_EQ(arrived.model->pairs, sent.model->pairs);
  EXPECT_EQ(arrived.model->tile_samples, 512);
  EXPECT_EQ(arrived.model->model.program.cost, sent.model->model.program.cost);
  EXPECT_EQ(arrived.replicates, 24);
}

TEST(Encoding, AnOpenClDeviceArrivesAsOne) {
  Device sent = test::opencl_device(DeviceKind::kOpenCl, "opencl0");
  sent.may_hang = sent.doubles = false;
  const Device arrived =
      decode(parse<wire::Device>(encode(test::DisguisedBackend(sent)).SerializeAsString()));
  EXPECT_EQ(arrived.kind, DeviceKind::kOpenCl);
  EXPECT_EQ(arrived.platform, sent.platform);
  EXPECT_EQ(arrived.driver, sent.driver);
  EXPECT_FALSE(arrived.may_hang);
  EXPECT_FALSE(arrived.doubles);
}

TEST(Encoding, AProgramThatIsNotLegalIsRefused) {
  wire::Problem problem = encode(model_with_data());
  problem.mutable_model()->mutable_results(0)->set_value(1'000'000);
  EXPECT_THAT([&] { decode(problem); }, test::throws(Error::Kind::kFailed, "program"));
}

TEST(Encoding, ATallyKeepsEveryBit) {
  const ModelMoments moments{{{7, 6, kAllFinite, -0.0, 1e300, 5e-324, 0.1}}, {{7, 1, 2, 0.3, 0.4, -0.5}}};
  Tally sent{.hits = {0, ~u64{0}}, .time = Seconds(0.25)};
  sent.add_block(3, moments.results, moments.pairs);
  sent.add_block(0, std::array{not_finite_moments(5, 2)}, moments.pairs);
  const Tally arrived = after_travel(sent);
  EXPECT_EQ(arrived.hits, sent.hits);
  EXPECT_EQ(arrived.time, sent.time);
  ASSERT_THAT(arrived.levels, testing::ElementsAre(3, 0));
  EXPECT_EQ(arrived.block(0), moments);
  EXPECT_TRUE(std::signbit(arrived.block(0).results[0].min));
  EXPECT_EQ(arrived.block(1).results.at(0).first_not_finite, 2);
  EXPECT_TRUE(std::isnan(arrived.block(1).results.at(0).mean));
}

}  // namespace
}  // namespace mcpi::cluster
