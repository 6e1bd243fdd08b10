#include <set>

#include "app/flags.hpp"
#include "commands/arguments.hpp"
#include "commands/saved_view.hpp"
#include "core/atomic_file.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "session/framing.hpp"
#include "support/scripted.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

using test::contains;
using test::error_of;
using test::Scripted;

std::string view_of(const Scripted& scripted) { return view_script(options(), scripted.settings); }

std::string refusal(std::string_view line, Caller caller) {
  return error_of([&] { options().compile(*parse_command(line, caller)); });
}

TEST_CASE("arguments split only outside brackets") {
  using Pieces = std::vector<std::string_view>;
  CHECK(arguments::pieces("max(a, b), {c,d},") == Pieces{"max(a, b)", "{c,d}", ""});
  CHECK(arguments::pieces(" max(a, b)  c") == Pieces{"max(a, b)", "c"});
}

TEST_CASE("lines are read as editors and Fortran write them") {
  const auto commands = parse_commands(
      "\xEF\xBB\xBF# comment\r\nWIDTH = 1.0D+03 ! why\r\n\r\nZ_Shift 2# near\nwhere \"a != 3\" # c\nsave run#2.png",
      Caller::script, "file");
  REQUIRE(commands.size() == 4);
  CHECK(commands[0].text() == "width 1.0D+03");
  CHECK(commands[1].text() == "z-shift 2");
  CHECK(commands[1].place == "file, line 4");
  CHECK(commands[2].argument == "a != 3");
  CHECK(commands[3].argument == "run#2.png");
}

TEST_CASE("any argument comes back from its line") {
  const std::string_view letters = "ab1 #!='\"<,";
  Random random(7);
  for (int trial = 0; trial < 20'000; ++trial) {
    Command command{"save"};
    for (uint32_t length = random.below(7); length > 0; --length)
      command.argument += letters[random.below(letters.size())];
    CAPTURE(command.text());
    REQUIRE(parse_command(command.text(), Caller::script)->argument == command.argument);
  }
}

TEST_CASE("every option has its own name, and reads back its default") {
  std::set<std::string> names;
  for (const Option& option : options()) {
    CAPTURE(option.name);
    CHECK(names.insert(option.name).second);
    CHECK(option.help.size() > 5);
    if (option.argument == Argument::toggle) CHECK(refusal("no-" + option.name, Caller::flag) == "");
    if (!option.get) continue;
    Scripted scripted;
    const std::string value = option.get(scripted.session);
    run(scripted.session, options().compile({option.name, value, Caller::flag}), scripted.master);
    CHECK(option.get(scripted.session) == value);
  }
}

TEST_CASE("a view comes back from its commands, bit for bit") {
  Scripted first, second;
  first.run(R"(mode slice
      center 0.1,1e-9,-3kpc
      width 1.7
      quat 1,2,3,4
      rotate x,33
      layers gas:viridis,dark+star
      where "temperature<3e4"
      where vz>=-2
      weight metals
      period 1,2,0
      plugin "lens zoom=3"
      range -1,2.5
      panels "face-on,edge-on gas"
      depth 0.3
      quick
      no-colorbar)");
  second.run("where mass>0\nsobel\nperspective 2\n" + view_of(first));
  CHECK(second.settings.camera == first.settings.camera);
  CHECK(view_of(second) == view_of(first));
  CHECK(second.settings.cuts.size() == 2);
  CHECK(second.settings.quick == 50'000);
}

TEST_CASE("nothing but the user's own words names a file to write, a program's task or a library") {
  for (const Caller caller : {Caller::local_config, Caller::web, Caller::picture}) {
    for (const char* line :
         {"save a.png", "write a.pot", "record a", "script a", "serve", "listen 192.0.2.1", "cache a", "config a",
          "screenshot", "plugin ./a.so", "plugin \"'a b.so' x=1\"", "plugins ./a.so"}) {
      CAPTURE(line);
      const std::string message = refusal(line, caller);
      CHECK((contains(message, "not taken") || contains(message, "is a library")));
    }
  }
  for (const char* line :
       {"spheres a", "param a", "density a", "hsm a", "view-from a", "threads 9", "quit", "next sample"}) {
    CAPTURE(line);
    CHECK(refusal(line, Caller::web) != "");
    CHECK(refusal(line, Caller::script) == "");
  }
  CHECK(refusal("plugin lens", Caller::web) == "");
  CHECK(refusal("plugin ./a.so", Caller::user_config) == "");
}

TEST_CASE("an argument that may be left out does not swallow a file") {
  const std::vector<std::string> words{"--face-on", "run.00100", "--center", "-1,2,3", "--edge-on", "3kpc", "--serve",
                                       "-oa.png",   "--sobel",   "b",        "--look", "-x",        "--",   "--odd"};
  const Flags flags = split_flags(words);
  CHECK(flags.files == std::vector<std::string>{"run.00100", "b", "--odd"});
  std::string text;
  for (const Command& command : flags.commands) text += command.text() + ";";
  CHECK(text == "face-on;center -1,2,3;edge-on 3kpc;serve;save a.png;sobel;look -x;");
}

TEST_CASE("a switch takes on or off, and no other word") {
  const Flags flags = split_flags(std::vector<std::string>{"--sobel", "off", "--bare", "run.1"});
  CHECK(flags.commands.at(0).text() == "sobel off");
  CHECK(flags.files == std::vector<std::string>{"run.1"});
}

TEST_CASE("a family that is not there yet gets the view of the rest") {
  Scripted all, holes;
  all.run("particles 5000");
  holes.run("particles 5000\nfamily type5");
  CHECK(choose_view(holes.settings, holes.source).width == choose_view(all.settings, all.source).width);
}

TEST_CASE("look points an axis at the viewer") {
  Scripted scripted;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double sign : {1.0, -1.0}) {
      scripted.run(fmt::format("look {}{}", sign < 0 ? "-" : "", "xyz"[axis]));
      CHECK((glm::conjugate(scripted.settings.camera.rotation) * screen_out)[axis] == doctest::Approx(sign));
    }
  }
}

TEST_CASE("rows name only options and controls that can work") {
  for (const Option& option : options()) {
    CAPTURE(option.name);
    for (const std::string& other : {option.replaces, option.disturbs}) CHECK((other.empty() || options().find(other)));
    for (const auto& [label, argument] : option.shortcuts)
      CHECK(refusal(option.name + " " + argument, Caller::window) == "");
    if (!option.limits) continue;
    const auto takes = [&](double value) {
      return refusal(fmt::format("{} {}", option.name, value), Caller::flag).empty();
    };
    CHECK((takes(option.limits->least) && takes(option.limits->most)));
    CHECK_FALSE(takes(2 * option.limits->most));
  }
}

TEST_CASE("resolving needs only values, and checking a script changes and loads nothing") {
  Scripted scripted("particles 5000\nwidth 10\ncenter 0,0,0");
  const Settings before = scripted.settings;
  const Session checked =
      check_steps(scripted.session, test::steps_of("center shrink\nzoom 4\nfamily gas"), scripted.source);
  CHECK(checked.settings.camera.width == 2.5);
  CHECK(scripted.settings == before);

  const Facts facts = scripted.source.facts(before);
  CHECK_FALSE(scripted.ranks.has_loaded(setup_of(before, facts).holding));
  const Interaction first = resolve(before, facts).interaction;
  CHECK(resolve(checked.settings, facts).interaction != first);
  CHECK(resolve(before, facts).interaction == first);
}

TEST_CASE("commands that come one by one do not replace what an earlier one read") {
  const test::TemporaryFolder folder;
  const std::string list = folder / "list.csv", record = folder / "record";
  for (const std::string& path : {list, record}) write_file(path, "0 0 0 1\n");
  Scripted scripted("particles 1000");
  scripted.session.launch.record = record;
  const auto typed = [&](const std::string& line) {
    return error_of([&] { run(scripted.session, test::steps_of(line, Caller::window).front(), scripted.master); });
  };
  CHECK(contains(typed("spheres " + record), "is read by this run"));
  CHECK(typed("spheres " + list).empty());
  CHECK(typed("spheres none").empty());
  CHECK(contains(typed("save-profile " + list), "is read by this run"));
  CHECK(read_text_file(list) == "0 0 0 1\n");
}

TEST_CASE("undo and named views return, and a bad command changes nothing") {
  Scripted scripted;
  scripted.run("center 1,2,3\nwidth 4\nname-view first\nzoom 2\nrotate y,10\nundo");
  CHECK(scripted.settings.camera == Viewpoint{Vec3{1, 2, 3}, 2});
  scripted.run("view first");
  CHECK(scripted.settings.camera.width == 4);
  scripted.run("undo");
  const std::string before = view_of(scripted);
  CHECK(scripted.settings.camera.width == 2);
  for (const char* line : {"view second", "quantity nothing", "plugin \"lens colour=red\"", "at 3", "width 1e300"}) {
    CHECK(contains(error_of([&] { scripted.run(line); }), "script, line 1"));
  }
  CHECK(view_of(scripted) == before);
}

}  // namespace
}  // namespace hubble
