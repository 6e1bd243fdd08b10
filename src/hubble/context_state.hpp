#pragma once

#include <functional>
#include <mutex>
#include <stop_token>

#include "core/local_context.hpp"
#include "core/turns.hpp"
#include "hubble/context.hpp"
#include "parallel/world.hpp"

namespace hubble {

struct __attribute__((visibility("hidden"))) Context::State {
  // Runs one of the library's calls: alone, in this context, and with a stop token that cancel() reaches.
  void call(const std::function<void()>& work);

  World world;
  LocalContext local;
  std::mutex call_mutex;
  Turns turns;  // The running call shares the ranks with any live views of this context's datasets.
  std::mutex stop_mutex;
  std::stop_source stop;
};

}  // namespace hubble
