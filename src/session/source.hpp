// What the master can learn of the particles without asking the other ranks: the files' headers, and an even sample.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "session/facts.hpp"

namespace hubble {

// A length as typed, which may also be a multiple of a halo's radius, as "4r200" is.
struct TypedLength {
  Length amount;
  bool is_in_r200 = false;  // The amount is then a bare number.
};

// It keeps no settings: each call says which it means. All methods are safe on any thread, also during a request.
class Source {
 public:
  static constexpr uint64_t sampled_particles = 250'000;

  // No file is looked at until it is needed. Without files, the settings describe a generated sample.
  explicit Source(std::vector<std::string> files = {},
                  std::shared_ptr<OpenInputs> inputs = std::make_shared<OpenInputs>());
  // For arrays, which lie on their own ranks, so that the master needs a sample that was gathered from them.
  Source(std::shared_ptr<OpenInputs> arrays, std::shared_ptr<const ArraySnapshot> sample);

  bool is_generated() const { return files_.empty() && !inputs_->arrays(); }
  bool names(const std::string& path) const;  // Whether it is one of the files.

  // The files of every output of the series, with their parts, side arrays and .param files.
  std::vector<std::string> files_of_series(const Settings& settings);
  // Those, the files of any snapshot that was opened with other options, and the inputs that were added.
  std::vector<std::string> inputs_of_run(const Settings& settings);
  void add_inputs(std::span<const std::string> paths);  // Such as scripts and lists, which no output may replace.

  Timeline timeline(const Settings& settings);
  Facts facts(const Settings& settings);  // From the header alone.
  // With the bounds of particles that were read. A period that they do not fit in is dropped for good, with a warning.
  Facts facts_within(const Settings& settings, const Box& bounds);
  Facts facts_of_sample(const Settings& settings);  // The same for the sample of the families on show.

  // How many particles of the present output have this quantity stored with more digits than a column keeps.
  uint64_t count_with_further_digits(const Settings& settings, const std::string& quantity);

  std::shared_ptr<const Snapshot> snapshot(const Settings& settings);  // The output at or before their time.
  // Has the facts of these settings include the catalogue from now on. Those of the last few outputs are kept.
  void keep_halos(const Settings& settings, std::shared_ptr<const HaloCatalog> catalog);

  bool is_paged(const Holding& holding) { return hubble::is_paged(holding, *open(holding.input)); }
  double in_file_units(const TypedLength& length, const Settings& settings);  // A bare number needs no file.

  // Lends the sample of the present output, in a world of one and with its messages dropped. It is the same for any
  // number of ranks.
  void use_sample(const Settings& settings, const std::function<void(Engine&)>& use);

 private:
  std::shared_ptr<const Snapshot> open(const Input& input);
  std::vector<Output> find(const OpenOptions& options);

  std::vector<std::string> files_;
  std::shared_ptr<OpenInputs> inputs_;

  std::mutex outputs_mutex_;
  std::shared_ptr<const std::vector<Output>> outputs_;

  std::mutex mutex_;
  std::deque<std::pair<Input, std::shared_ptr<const Snapshot>>> last_opened_;
  std::set<std::string> dropped_periods_;  // By the .param file that was asked for.
  std::set<std::string> files_read_;
  std::deque<std::pair<Holding, std::shared_ptr<const HaloCatalog>>> catalogs_;

  std::mutex sample_mutex_;
  std::shared_ptr<OpenInputs> sample_inputs_;
  Engine sample_{World(), sample_inputs_};
};

}  // namespace hubble
