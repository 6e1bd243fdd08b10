#include "targets.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "commands.hpp"
#include "core/text.hpp"
#include "expressions.hpp"
#include "io/lists.hpp"
#include "io/open.hpp"
#include "io/tipsy/layout.hpp"
#include "refusal.hpp"

namespace hubble::fuzz {
namespace {

struct Target {
  std::string_view name;
  std::string_view files;  // The input is cut into these at each "<next>".
  bool beside_snapshot = false;
};

// The first seven reach their parsers by their content, and so differ only in their seeds.
constexpr std::array<Target, 13> targets{
    {{"tipsy", "snap"},
     {"tipsy_ascii", "snap"},
     {"gadget", "snap"},
     {"phantom", "snap"},
     {"table", "snap"},
     {"gzip", "snap"},
     {"nchilada_field", "snap.pos snap.mass"},
     {"gadget_set", "snap.0 snap.1"},
     {"nchilada", "snap/description.xml snap/star/pos snap/star/mass snap/star/timeform"},
     {"spheres", "list"},
     {"ids", "list"},
     {"array", "snap.acc snap.acc.pynbody-meta snap.den", true},
     {"param", "snap.param", true}}};

void save(const std::string& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  HUBBLE_CHECK(file != nullptr, "{} cannot be written", path);
  if (!bytes.empty()) std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
}

void read_everything(const Snapshot& snapshot) {
  const SnapshotInfo& info = snapshot.info();
  time_label(info.units, info.time, UnitSystem::physical);
  for (size_t k = 0; k < info.parts.size(); ++k) {
    const Part& part = info.parts[k];
    for (const char* name : {"x", "y", "z", "mass"}) HUBBLE_CHECK(part.has(name), "part {} lacks {}", k, name);
    HUBBLE_CHECK(!part.family_if_negative_tform || part.has("tform"), "part {} lacks tform", k);
    const size_t count = std::min<uint64_t>(part.count, 300);
    std::vector<float> floats(count);
    std::vector<int64_t> integers(count);
    for (const Quantity& quantity : part.quantities) {
      conversion(info.units, quantity.dimension, UnitSystem::file);
      const std::array<Destination, 2> destinations{{{quantity.name, floats.data()}, {quantity.name, integers.data()}}};
      allow_refusal([&] { snapshot.read(k, part.count - count, count, destinations); });
    }
  }
}

}  // namespace

bool exercise(std::string_view name, std::string_view input, const std::string& folder) {
  if (name == "commands") return exercise_commands(input);
  if (name == "expression") return exercise_expression(input);
  const auto* target = std::ranges::find(targets, name, &Target::name);
  HUBBLE_CHECK(target != targets.end(), "there is no target {}", name);
  if (name == "nchilada") {
    for (const char* inner : {"/snap", "/snap/star"}) mkdir((folder + inner).c_str(), 0700);
  }
  if (target->beside_snapshot) {
    save(folder + "/snap", io::tipsy::Frame{.time = 0.5, .counts = {2, 3, 1}}.header() + std::string(248, '?'));
  }
  for (const std::string_view file : words(target->files)) {
    constexpr std::string_view mark = "<next>";
    const size_t end = input.find(mark);
    save(fmt::format("{}/{}", folder, file), input.substr(0, end));
    input.remove_prefix(end == std::string_view::npos ? input.size() : end + mark.size());
  }
  if (name == "spheres") return allow_refusal([&] { read_sphere_list(folder + "/list", {.length_kpc = 1}); });
  if (name == "ids") return allow_refusal([&] { read_id_file(folder + "/list"); });
  return allow_refusal([&] {
    const auto first = open_snapshot(folder + "/snap");
    read_everything(*first);
    if (first->info().frames > 1)
      read_everything(*open_snapshot(folder + "/snap", {.frame = first->info().frames - 1}));
  });
}

}  // namespace hubble::fuzz
