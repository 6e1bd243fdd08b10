// The inside of a Dataset, for the library and for the front ends that are built with it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "commands/option.hpp"
#include "hubble/context_state.hpp"
#include "hubble/dataset.hpp"

namespace hubble {

// What a dataset and its views have in common. Its ranks and its source are used only inside context->call().
struct __attribute__((visibility("hidden"))) Dataset::Shared {
  Shared(std::shared_ptr<Context::State> owner, const std::vector<std::string>& files)
      : context(std::move(owner)), ranks(context->world), source(files, ranks.inputs()) {}
  Shared(std::shared_ptr<Context::State> owner, std::shared_ptr<const Snapshot> arrays,
         std::shared_ptr<const Snapshot> sample)
      : context(std::move(owner)),
        ranks(context->world, std::make_shared<OpenInputs>(std::move(arrays))),
        source(ranks.inputs(), std::move(sample)) {}

  Master master() { return {source, ranks}; }

  std::shared_ptr<Context::State> context;
  Ranks ranks;
  Source source;
};

struct __attribute__((visibility("hidden"))) Dataset::State {
  // Collective. The dataset that these steps lead to. Rank 0 alone makes them.
  Dataset then(const std::function<std::vector<Step>()>& steps) const;

  // Collective, inside context->call(). Rank 0 runs the job on the settings after the keywords, and the others serve
  // it.
  void lead(const Keywords& keywords, const std::function<void(const Master&, Settings&)>& job) const;

  std::shared_ptr<Shared> shared;
  Session session;  // On rank 0.
};

}  // namespace hubble
