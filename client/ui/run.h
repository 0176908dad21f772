// Runs a job, and tells the page how it goes.
#pragma once

#include <functional>
#include <stop_token>

#include "client/client.h"
#include "client/ui/job.h"

namespace mcpi::ui {

using Send = std::function<void(const page::Update&)>;

// However the job ends, the last update has whatever results it gave, and any failure. `where` is how
// `client` was made.
void run_job(const Job& job, const client::Client& client, const client::Options& where, const Send& send,
             const std::stop_token& stop);

}  // namespace mcpi::ui
