#include "cluster/shares.h"

#include <gmock/gmock.h>

namespace mcpi::cluster {
namespace {

using testing::ElementsAre;

const Device kGpu{.kind = DeviceKind::kGpu, .id = "gpu1", .slots = 2, .slice_time = Seconds(0.003)};
const Device kCpu{.id = "cpu", .workers = 128, .slots = 129, .slice_time = Seconds(0.004)};

TEST(DealProcessors, UnboundRanksShareTheMachineEvenly) {
  const std::vector<int> all = {0, 1, 2, 3, 4, 5, 6, 7};
  EXPECT_THAT(deal_processors({all}), ElementsAre(8));
  EXPECT_THAT(deal_processors({all, all, all}), ElementsAre(3, 3, 2));
}

TEST(DealProcessors, BoundRanksShareOnlyWhatTheyAreBoundTo) {
  const std::vector<int> first_socket = {0, 1, 2, 3};
  EXPECT_THAT(deal_processors({first_socket, {4, 5, 6, 7}, first_socket}), ElementsAre(2, 4, 2));
}

TEST(DealProcessors, EveryRankGetsAThread) {
  EXPECT_THAT(deal_processors({{0}, {0}, {0}}), ElementsAre(1, 1, 1));
}

TEST(InCluster, NamesADeviceByItsRank) { EXPECT_EQ(in_cluster(kGpu, 12, {}).id, "rank12-gpu1"); }

TEST(InCluster, ARemoteWorkerHasItsNextSliceWaiting) {
  EXPECT_EQ(in_cluster(kCpu, 1, {}).slots, 256);
  EXPECT_EQ(in_cluster(kCpu, 0, {}).slots, 129);
}

TEST(InCluster, SlicesGrowSoThatRankZerosLoadDoesNot) {
  for (const int gpus : {2, 64, 500, 4096}) {
    const Seconds slice_time = in_cluster(kGpu, 1, std::vector(gpus, kGpu)).slice_time;
    EXPECT_LE(gpus / slice_time.count(), 5001) << gpus;
    EXPECT_GE(slice_time, kShortestRemoteSlice);
  }
}

TEST(InCluster, IdleProcessorsDoNotLengthenAGpusSlices) {
  const std::vector all = {kGpu, kCpu, kGpu, kCpu};
  EXPECT_EQ(in_cluster(kGpu, 1, all).slice_time, kShortestRemoteSlice);
  EXPECT_GT(in_cluster(kCpu, 1, all).slice_time, kShortestRemoteSlice);
}

TEST(InCluster, DevicesThatOnlyOpenClJobsTakeDoNotLengthenOtherSlices) {
  std::vector all(500, Device{.kind = DeviceKind::kOpenCl});
  all.push_back(kGpu);
  EXPECT_EQ(in_cluster(kGpu, 1, all).slice_time, kShortestRemoteSlice);
}

TEST(InCluster, ARemoteDeviceMayHangIfItSaysSoAndIsNoCpu) {
  EXPECT_TRUE(in_cluster(kGpu, 1, {}).may_hang);
  EXPECT_FALSE(in_cluster(kCpu, 1, {}).may_hang);
  EXPECT_FALSE(in_cluster({.kind = DeviceKind::kOpenCl, .may_hang = false}, 1, {}).may_hang);
}

}  // namespace
}  // namespace mcpi::cluster
