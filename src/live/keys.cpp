#include "live/keys.hpp"

#include <algorithm>

namespace hubble {
namespace {

constexpr Key table[] = {
    {"p", "next or previous mode", "next mode"},
    {"P", "", "previous mode"},
    {"g", "family", "next family"},
    {"G", "", "previous family"},
    {"v", "quantity", "next quantity"},
    {"V", "", "previous quantity"},
    {"c", "colormap", "next colormap"},
    {"C", "", "previous colormap"},
    {"i", "reverse the colormap", "colormap reverse"},
    {"l", "scale", "next scale"},
    {"a", "automatic range, or hold it", "range auto"},
    {"A", "", "range hold"},
    {"e", "Sobel filter", "next sobel"},
    {"b", "colour bar", "next colorbar"},
    {"o", "box outline", "next outline"},
    {"T", "periodic copies", "next tile"},
    {"k", "quick: 50,000 particles", "next quick"},
    {"L", "lens: follow, hold, off", "next lens"},
    {"n", "centre on the main halo", "center shrink"},
    {"j", "next or previous halo", "fly-to next"},
    {"J", "", "fly-to previous"},
    {"f", "face-on, edge-on", "face-on"},
    {"F", "", "edge-on"},
    {"x", "look along an axis", "look x"},
    {"y", "", "look y"},
    {"z", "", "look z"},
    {"+", "zoom", "zoom 1.25"},
    {"=", "", "zoom 1.25"},
    {"-", "", "zoom 0.8"},
    {"[", "move the slice", "slide -0.02"},
    {"]", "", "slide 0.02"},
    {"d", "thinner or thicker slab", "thicken 0.5"},
    {"D", "", "thicken 2"},
    {"m", "raise or lower the mask", "raise-mask 2"},
    {"M", "", "raise-mask 0.5"},
    {"ArrowLeft", "turn, or steer in flight", "steer y,-2", KeyEffect::none, true},
    {"ArrowRight", "", "steer y,2", KeyEffect::none, true},
    {"ArrowUp", "tilt", "steer x,-2", KeyEffect::none, true},
    {"ArrowDown", "", "steer x,2", KeyEffect::none, true},
    {"w", "fly forward", "fly 0.02", KeyEffect::none, true},
    {"PageUp", "", "fly 0.02", KeyEffect::none, true},
    {"W", "fly back", "fly -0.02", KeyEffect::none, true},
    {"PageDown", "", "fly -0.02", KeyEffect::none, true},
    {",", "previous or next output", "step -1"},
    {".", "", "step 1"},
    {" ", "play", "next play"},
    {"K", "add a keyframe", "keyframe"},
    {"u", "undo", "undo"},
    {"r", "reset the view", "reset"},
    {"s", "screenshot", "", KeyEffect::screenshot},
    {"t", "frame rate", "", KeyEffect::frame_rate},
    {"Tab", "panel", "", KeyEffect::panel},
    {":", "command line", "", KeyEffect::command_line},
    {"Escape", "cancel a long job", "cancel"},
    {"h", "help", "", KeyEffect::help},
    {"?", "", "", KeyEffect::help},
    {"q", "quit", "", KeyEffect::quit},
};

}  // namespace

std::span<const Key> keys() { return table; }

const Key* find_key(std::string_view name) {
  const auto* found = std::ranges::find(table, name, &Key::name);
  return found == std::end(table) ? nullptr : found;
}

}  // namespace hubble
