#include "render/streaming.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "core/progress.hpp"
#include "core/threads.hpp"
#include "dataset/arrays.hpp"
#include "dataset/computed_columns.hpp"
#include "dataset/exact_cut.hpp"
#include "dataset/one_group.hpp"
#include "render/drawing_progress.hpp"

namespace hubble {
namespace {

constexpr uint32_t longest_run = 8192;  // Its columns stay in the second-level cache between reading and drawing.

struct Stretch {
  size_t part;
  Family family;
  Share share;
};

// A run of a file as a group in the file's order, with a cell for each block of the run.
Group read_run(const Stream& stream, const Stretch& source, const Share& run, std::span<const std::string> quantities,
               Streamed& met, bool with_residuals = true) {
  const Part& part = stream.snapshot.info().parts[source.part];
  Origin origin = find_particles(stream.snapshot, source.part, run, source.family, stream.options);
  const Part precision{.double_positions = part.double_positions && with_residuals};
  FileColumns columns = read_columns(stream.snapshot, origin, first_columns(precision, quantities));
  met.unusable += drop_unusable(origin, columns);
  met.not_finite += std::reduce(columns.not_finite.begin(), columns.not_finite.end());
  std::vector<Cell> cells;
  const auto count = static_cast<uint32_t>(count_of(origin));
  for (uint32_t begin = 0; begin < count; begin += run.block)
    cells.push_back({begin, std::min(run.block, count - begin)});
  Group group(source.family, part.type, std::move(origin), std::move(cells), {});
  for (size_t c = 0; c < columns.names.size(); ++c)
    group.set(columns.names[c], field_of(std::move(columns.values[c]), group.cells()));
  met.bounds.include(group.bounds());
  return group;
}

// In the file's units. `needed` has the quantities that the layer reads or cuts by.
Batch batch_of(const Stream& stream, const StreamedLayer& layer, std::span<const std::string> needed, Group& group) {
  const Observer& observer = layer.observer;
  compute_columns(group, needed, layer.observer, [&](const Group& run, const std::string& source) {
    return further_digits(stream.snapshot, run, source);
  });
  for (const Cut& cut : layer.selection.cuts) {
    if (is_unsettled(stream.snapshot, group, cut, observer))
      keep_verdict(group, cut, find_verdict(stream.snapshot, group, cut), layer.selection.cuts);
  }
  return layer.reading.batch_of(chosen_from(group, layer.selection, layer.reading.quantities(), observer, 0));
}

std::vector<Stretch> sources_in(const Stream& stream, const Selection& selection) {
  const std::vector<Part>& parts = stream.snapshot.info().parts;
  const std::optional<StoredGroup> group =
      stream.options.group ? stream.options.group : only_group_of(selection, stream.snapshot);
  std::vector<Stretch> sources;
  for (size_t part = 0; part < parts.size(); ++part) {
    for (const Family family : families_in(parts[part])) {
      if (!takes(selection, family, parts[part].type)) continue;
      // The cut, or the loading, still tests each row. Only the reading of the others is spared.
      const RowRange rows = group ? rows_of(*group, stream.snapshot, part) : RowRange{};
      for (Share share : group ? deal(rows.count, stream.rank, stream.ranks)
                               : shares_of(stream.snapshot, part, stream.rank, stream.ranks)) {
        share.first += rows.first;
        sources.push_back({part, family, share});
      }
    }
  }
  return sources;
}

// Calls visit(run) for the runs of one block.
template <class Visit>
void for_each_run(const Share& share, size_t block, Visit visit) {
  const uint32_t size = share.block_size(block);
  for (uint32_t done = 0; done < size; done += longest_run) {
    const uint32_t count = std::min(longest_run, size - done);
    visit(Share{share.index_in_part(block * share.block + done), count, count, count});
  }
}

uint64_t particles_in(std::span<const Stretch> sources) {
  uint64_t particles = 0;
  for (const Stretch& source : sources) particles += source.share.count;
  return particles;
}

// Turns the runs of one stretch into batches in pieces. Threads may share it.
class RunReader {
 public:
  RunReader(const Stream& stream, const Stretch& source, const StreamedLayer& layer, const Scaling& scaling,
            const Pass& pass, const Plan& plan)
      : stream_(stream),
        source_(source),
        layer_(layer),
        scaling_(scaling),
        pass_(pass),
        plan_(plan),
        quantities_(stored_quantities(layer.reading, layer.selection)),
        needed_(with_cut_quantities(layer.reading.quantities(), layer.selection)),
        with_residuals_(stream.snapshot.info().format != format_of_arrays ||
                        !stream.snapshot.info().parts[source.part].double_positions ||
                        std::ranges::find_first_of(quantities_, position_names) != quantities_.end()) {}

  // Calls use(batch), and adds to `met`.
  template <class Use>
  void read(const Share& run, Streamed& met, Use use) {
    const bool is_precise = with_residuals_;
    Streamed here = met;
    Group group = read_run(stream_, source_, run, quantities_, here, is_precise);
    Batch batch = batch_of(stream_, layer_, needed_, group);
    here.magnitudes.include(batch);
    batch = scaling_.scaled(std::move(batch), pass_);
    if (!is_precise && group.size() > 0 && plan_.needs_residuals(batch.positions().bounds(0))) {
      with_residuals_ = true;
      return read(run, met, use);
    }
    met = here;
    plan_.cut_into_pieces(batch);
    use(batch);
  }

 private:
  const Stream& stream_;
  const Stretch& source_;
  const StreamedLayer& layer_;
  const Scaling& scaling_;
  const Pass& pass_;
  const Plan& plan_;
  std::vector<std::string> quantities_, needed_;
  // The residuals of double positions take a quarter of the time, and the plan uses them only in a deep zoom. They are
  // read once a run has shown that it needs them, or from the start if a cut or a quantity may.
  std::atomic<bool> with_residuals_;
};

}  // namespace

std::vector<std::string> stored_quantities(const Reading& reading, const Selection& selection) {
  std::vector<std::string> stored;
  for (const std::string& quantity : with_cut_quantities(reading.quantities(), selection))
    std::ranges::move(sources_of(quantity), std::back_inserter(stored));
  return stored;
}

LayerMagnitudes probe_stream(const Stream& stream, const StreamedLayer& layer) {
  constexpr uint32_t probed = 256;
  const std::vector<std::string> quantities = stored_quantities(layer.reading, layer.selection);
  const std::vector<std::string> needed = with_cut_quantities(layer.reading.quantities(), layer.selection);
  const LoadOptions everywhere;
  const Stream whole{stream.snapshot, everywhere, stream.rank, stream.ranks};
  Streamed met;
  for (const Stretch& source : sources_in(stream, layer.selection)) {
    if (source.share.count == 0) continue;
    const uint32_t count = std::min(probed, source.share.block_size(0));
    Group group = read_run(whole, source, {source.share.first, count, count, count}, quantities, met);
    met.magnitudes.include(batch_of(whole, layer, needed, group));
  }
  return met.magnitudes;
}

ViewCensus count_stream(const Stream& stream, const StreamedLayer& layer, const Scaling& scaling, const Pass& pass,
                        CpuProjector& projector) {
  const Plan plan = scaling.plan(pass, {});
  const std::vector<Stretch> sources = sources_in(stream, layer.selection);
  DrawingProgress progress(particles_in(sources));
  ViewCensus census;
  std::mutex mutex;
  std::atomic<bool> is_settled = false;
  const auto count = [&](const Batch& batch) {
    const SizeCounts counts = projector.count(plan, {&batch, 1}, {&batch.pieces, 1});
    const std::scoped_lock lock(mutex);
    census += ViewCensus(counts, counts);
    is_settled = census.and_any_more().doubts(plan.job().of_quantity).none();
  };
  for (const Stretch& source : sources) {
    RunReader reader(stream, source, layer, scaling, pass, plan);
    parallel_for(source.share.blocks(), [&](size_t block, int) {
      for_each_run(source.share, block, [&](const Share& run) {
        if (is_settled) return;
        Streamed ignored;
        reader.read(run, ignored, count);
        progress.advance(run.count);
      });
    });
  }
  return census;
}

Streamed draw_stream(const Stream& stream, const StreamedLayer& layer, const Scaling& scaling, const Pass& pass,
                     const Plan& plan, CpuProjector& projector, ValueMap& map) {
  const std::vector<Stretch> sources = sources_in(stream, layer.selection);
  const bool is_held = stream.snapshot.info().format == format_of_arrays;
  const uint64_t particles = particles_in(sources);

  Progress progress(is_held ? "Drawing" : "Drawing from the file", particles);
  const int threads = projector.begin(plan, 10 * static_cast<double>(particles));  // Reading costs more than drawing.
  std::vector<Streamed> met(threads);
  for (const Stretch& source : sources) {
    RunReader reader(stream, source, layer, scaling, pass, plan);
    const auto draw_block = [&](size_t block, int thread) {
      for_each_run(source.share, block, [&](const Share& run) {
        reader.read(run, met[thread], [&](const Batch& batch) { projector.draw_on(thread, plan, batch); });
      });
      progress.advance(source.share.block_size(block));
    };
    for (size_t first = 0, count = 0; first < source.share.blocks(); first += count) {
      const size_t blocks_a_round = projector.end_round(plan, map) / source.share.block;
      count = std::min<size_t>(std::max<size_t>(blocks_a_round, threads), source.share.blocks() - first);
      parallel_for(count, [&](size_t index, int thread) { draw_block(first + index, thread); }, threads);
    }
  }
  projector.end(plan, map);

  Streamed all;
  for (const Streamed& some : met) {
    all.bounds.include(some.bounds);
    all.unusable += some.unusable;
    all.not_finite += some.not_finite;
    all.magnitudes.include(some.magnitudes);
  }
  return all;
}

}  // namespace hubble
