#include "engine/schedule/admission.h"

#include "tests/support/jobs.h"

namespace mcpi {
namespace {

TEST(Admission, CapsEachOwnersJobs) {
  Admission admission({.jobs = 9, .jobs_per_owner = 1, .bytes = 100});
  auto first = admission.take_place(1, 0);
  EXPECT_THAT([&] { admission.take_place(1, 0); }, test::throws(Error::Kind::kFull, "token is at its limit"));
  EXPECT_NO_THROW(admission.take_place(2, 0));
  first.reset();
  EXPECT_NO_THROW(admission.take_place(1, 0));
}

TEST(Admission, CountsBytesAsJobsGrowShrinkAndLeave) {
  Admission admission({.jobs = 9, .jobs_per_owner = 9, .bytes = 100});
  auto first = admission.take_place(1, 60);
  auto second = admission.take_place(1, 40);
  const auto no_room = test::throws(Error::Kind::kFull, "no memory free");
  EXPECT_THAT([&] { admission.take_place(1, 1); }, no_room);
  EXPECT_THAT([&] { second->resize(41); }, no_room);
  EXPECT_THAT([&] { second->resize(101); }, test::throws(Error::Kind::kFull, "for all jobs"));

  auto unread = admission.hold(50);
  first->resize(55);
  EXPECT_EQ(admission.bytes(), 145);
  EXPECT_EQ(admission.jobs(), 2);
  first.reset();
  second.reset();
  EXPECT_THAT([&] { admission.take_place(1, 51); }, no_room);
  unread.reset();
  EXPECT_EQ(admission.bytes(), 0);
}

}  // namespace
}  // namespace mcpi
