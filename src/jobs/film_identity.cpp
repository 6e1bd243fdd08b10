#include "jobs/film_identity.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "core/cancel.hpp"
#include "io/paths.hpp"
#include "io/stamp.hpp"
#include "output/film.hpp"
#include "output/input_file.hpp"
#include "plugin/files.hpp"

namespace hubble {
namespace {

constexpr uint64_t bytes_read_in_all = uint64_t{256} << 20;
constexpr uint64_t bytes_read_of_any = uint64_t{64} << 10;

// A small file is known by its contents, so it may be copied or moved. One that would take too long to read is known by
// its size, its beginning and the time when it was written.
uint64_t digest_of_file(const std::string& path, uint64_t most_bytes) {
  if (io::is_folder(path)) return 0;
  throw_if_cancelled();
  const InputFile file(path);
  const bool is_small = file.size() <= most_bytes;
  Digest digest;
  digest.add(file.size());
  if (!is_small) digest.add(io::FileStamp(path).status().st_mtim.tv_sec);
  for (uint64_t done = 0; done < (is_small ? file.size() : 1); done += bytes_read_of_any) {
    digest.add_bytes(file.read_text(std::min<uint64_t>(bytes_read_of_any, file.size() - done)));
  }
  return digest.value;
}

void add_files(Digest& digest, const Settings& settings, Source& source) {
  // The series was found with the options of that time, and the present output has those of now.
  std::vector<std::string> files = source.files_of_series(settings);
  const Facts facts = source.facts(settings);
  std::ranges::copy(facts.info().files, std::back_inserter(files));
  for (const std::string& spec : settings.plugins) std::ranges::move(plugin::files_of(spec), std::back_inserter(files));

  if (settings.light.table) files.push_back(settings.light.population);

  std::map<std::string, uint64_t> digests;
  for (const std::string& path : files) digests[path] = 0;
  for (auto& [path, value] : digests) {
    value = digest_of_file(path, std::max<uint64_t>(bytes_read_of_any, bytes_read_in_all / digests.size()));
  }
  for (const std::string& path : files) digest.add(digests[path]);
}

// These two lines are as Hubble 1.0.0 wrote them.
std::string course_of(Settings staged, const Facts& facts, const Storyboard& storyboard) {
  const std::string text = fmt::format(
      "# {} frames from {} outputs of {} particles, {} marked{}\n", storyboard.frames(), facts.timeline.size(),
      facts.info().count(), staged.marks ? staged.marks->ids().size() : 0, staged.follow ? " and followed" : "");
  uint64_t hash = 0;
  const auto mix = [&](double value) {
    hash = (hash ^ std::bit_cast<uint64_t>(value)) * 0x9e3779b97f4a7c15 + (hash >> 32);
  };
  for (uint64_t frame = 0; frame < storyboard.frames(); ++frame) {
    storyboard.stage(frame, staged);
    const Viewpoint& c = staged.camera;
    for (const double value :
         {c.center->x, c.center->y, c.center->z, *c.width, c.rotation.x, c.rotation.y, c.rotation.z, c.z_shift, c.depth,
          c.perspective, staged.sample_time, facts.timeline.time_at(staged.position)}) {
      mix(static_cast<float>(value));  // The last digits of a measured centre may depend on the ranks.
    }
  }
  return text + fmt::format("# path {:016x}\n", hash);
}

}  // namespace

uint64_t digest_of_inputs(const Settings& settings, Source& source) {
  Digest digest;
  add_files(digest, settings, source);
  if (!source.is_generated() && source.facts(settings).info().files.empty()) {  // They are a caller's own arrays.
    const Box bounds = source.facts_of_sample(settings).bounds;
    for (int axis = 0; axis < 3; ++axis) digest.add_roughly(bounds.size()[axis]);
  }
  const OpenOptions& open = settings.open;
  for (const bool given : {open.pot, open.density_file.empty(), open.hsm_file.empty()}) digest.add(given ? 1 : 0);
  if (settings.style.spheres) {
    for (const auto& [center, radius] : *settings.style.spheres) {
      for (const double number : {center.x, center.y, center.z, radius}) digest.add(std::bit_cast<uint64_t>(number));
    }
  }
  if (settings.marks) {
    digest.add(static_cast<uint64_t>(settings.mark_style));
    for (const int64_t id : settings.marks->ids()) digest.add(id);
  }
  if (settings.follow && settings.core) {
    for (const int64_t id : settings.core->ids()) digest.add(id);
  }
  return digest.value;
}

std::string identity_of(const Settings& settings, Source& source, const Storyboard& storyboard) {
  Digest digest{digest_of_inputs(settings, source)};
  // The course leaves out the sign of each rotation's real part, and the rest velocity.
  Settings staged = settings;
  for (uint64_t frame = 0; frame < storyboard.frames(); ++frame) {
    storyboard.stage(frame, staged);
    const Viewpoint& c = staged.camera;
    for (const double number : {c.rotation.w, c.rest_velocity.x, c.rest_velocity.y, c.rest_velocity.z}) {
      digest.add_roughly(number);
    }
  }
  return fmt::format("{}{}{:016x}\n", course_of(settings, source.facts(settings), storyboard), inputs_comment,
                     digest.value);
}

}  // namespace hubble
