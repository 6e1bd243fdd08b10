#include "jobs/halo_files.hpp"

#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "jobs/film_identity.hpp"
#include "jobs/halo_tour.hpp"
#include "jobs/still.hpp"
#include "output/numbered_files.hpp"
#include "session/stacks.hpp"

namespace hubble {
namespace {

// Frames wait to be encoded together, on all threads, but only so long and so many pixels.
constexpr double longest_wait = 0.5;  // Seconds.
constexpr double most_waiting_pixels = 16e6;

// Gives each halo a digest of all that its files depend on. It does not depend on the other haloes of the run.
class Recipes {
 public:
  Recipes(const Master& master, const Settings& settings, const HaloTour& tour, const ViewWriter& write_view)
      : tour_(tour), write_view_(write_view), facts_(master.source.facts(settings)) {
    common_.add(digest_of_inputs(settings, master.source));
    const HaloFraming& framing = settings.framing;
    if (!framing.attitude) return;
    common_.add(1 + static_cast<uint64_t>(*framing.attitude));
    common_.add_roughly(framing.spin_radius.value_or(0) * (framing.has_spin_radius_in_r200 ? -1 : 1));
  }

  uint64_t of(const Halo& halo) const {
    Digest digest = common_;
    digest.add_bytes(write_view_(tour_.centered_on(halo), facts_));
    digest.add_roughly(halo.drawn_radius());
    return digest.value;
  }

 private:
  const HaloTour& tour_;
  const ViewWriter& write_view_;
  Facts facts_;
  Digest common_;
};

}  // namespace

void save_halo_files(const Master& master, const Settings& settings, std::span<const std::string> paths,
                     const ViewWriter& write_view) {
  const HaloTour tour(master, settings);
  const Recipes recipes(master, settings, tour, write_view);
  std::vector<NumberedFiles> sets(paths.begin(), paths.end());
  const double pixels = static_cast<double>(settings.size.area()) * std::max(1, planes_of(settings));
  size_t kept = 0, drawn = 0, waiting = 0;
  Stopwatch since_written;
  const auto write_waiting = [&] {
    for (NumberedFiles& files : sets) files.write_added();
    drawn += std::exchange(waiting, 0);
    since_written = {};
  };

  uint64_t recipe = 0;
  const auto is_missing = [&](const Halo& halo) {
    recipe = recipes.of(halo);
    const auto has_it = [&](const NumberedFiles& files) { return files.has(halo.number, recipe); };
    const bool is_kept = settings.film.resume && std::ranges::all_of(sets, has_it);
    kept += is_kept ? 1 : 0;
    return !is_kept;
  };
  const auto draw = [&](const Halo& halo, Settings own) {
    Still still(master, own, write_view, Sequel::more);
    for (size_t i = 0; i < paths.size(); ++i) sets[i].add(halo.number, recipe, still.encoder(output_format(paths[i])));
    ++waiting;
    if (waiting >= 2 * static_cast<size_t>(thread_count()) || since_written.seconds() > longest_wait ||
        static_cast<double>(waiting) * pixels > most_waiting_pixels) {
      write_waiting();
    }
  };
  try {
    tour.for_each(is_missing, draw);
    write_waiting();
  } catch (const Error&) {
    if (kept + drawn > 0) {
      note("{}: {} of {} haloes are finished; run the same command with --resume to go on", paths.front(), kept + drawn,
           tour.halos().size());
    }
    throw;
  }
  if (kept > 0) note("{}: kept {} of {} haloes, and drew {}", paths.front(), kept, tour.halos().size(), drawn);
}

}  // namespace hubble
