// The inside of a Dataset, for the library and for the front ends that are built with it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "commands/option.hpp"
#include "hubble/context_state.hpp"
#include "hubble/dataset.hpp"
#include "hubble/portable_map.hpp"

namespace hubble {

// Whether an option can be a keyword: it neither gives a result nor says what the program is to do.
bool is_keyword(const Option& option);
std::vector<Step> steps_of(const Keywords& keywords);  // In the order in which they take effect.

// What a dataset and its views have in common. Its ranks and its source are used only inside context->call().
struct __attribute__((visibility("hidden"))) Dataset::Shared {
  Shared(std::shared_ptr<Context::State> owner, const std::vector<std::string>& files)
      : context(std::move(owner)), ranks(context->world), source(files, ranks.inputs()), paths(files) {}
  Shared(std::shared_ptr<Context::State> owner, std::shared_ptr<const ArraySnapshot> arrays,
         std::shared_ptr<const ArraySnapshot> sample)
      : context(std::move(owner)),
        ranks(context->world, std::make_shared<OpenInputs>(std::move(arrays))),
        source(ranks.inputs(), sample),
        sample_of_arrays(std::move(sample)) {}

  Master master() { return {source, ranks}; }

  std::shared_ptr<Context::State> context;
  Ranks ranks;
  Source source;
  std::vector<std::string> paths;
  std::shared_ptr<const ArraySnapshot> sample_of_arrays;  // On rank 0.
};

struct __attribute__((visibility("hidden"))) Dataset::State {
  // Collective. The dataset that these steps lead to. Rank 0 alone makes them.
  Dataset then(const std::function<std::vector<Step>()>& steps) const;

  // Collective, inside context->call(). Rank 0 runs the job on the settings after the keywords, and the others serve
  // it.
  void lead(const Keywords& keywords, const std::function<void(const Master&, Settings&)>& job) const;

  // Collective. As Dataset::map(), with all that it takes to save the map once the particles are gone.
  PortableMap portable_map(const Keywords& keywords) const;

  // Gives a column of arrays the unit that became known only as it was fetched. Nothing may have used the column yet.
  void learn_unit(size_t set, const std::string& name, const std::string& unit) const;

  std::shared_ptr<Shared> shared;
  Session session;  // On rank 0.
};

}  // namespace hubble
