#include <set>

#include "core/random.hpp"
#include "support/support.hpp"
#include "viewer/launch/flags.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

using test::contains;
using test::error_of;

std::string view_of(const Viewer& viewer) {
  std::string text;
  for (const Command& command : view_commands(viewer.settings())) text += command.text() + "\n";
  return text;
}

std::string refusal(std::string_view line, Caller caller) {
  return error_of([&] { compile(*parse_command(line, caller)); });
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
    Viewer viewer{World()};
    const std::string value = option.get(viewer.settings());
    viewer.run(compile({option.name, value, Caller::flag}));
    CHECK(option.get(viewer.settings()) == value);
  }
}

TEST_CASE("a view comes back from its commands, bit for bit") {
  Viewer first{World()}, second{World()};
  first.run_script(R"(mode slice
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
  second.run_script("where mass>0\nsobel\nperspective 2\n" + view_of(first));
  CHECK(second.settings().camera == first.settings().camera);
  CHECK(view_of(second) == view_of(first));
  CHECK(second.settings().selection.cuts.size() == 2);
  CHECK(second.settings().quick == 50'000);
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
  Viewer all{World()}, holes{World()};
  all.run_script("particles 5000");
  holes.run_script("particles 5000\nfamily type5");
  CHECK(holes.view().width == all.view().width);
}

TEST_CASE("look points an axis at the viewer") {
  Viewer viewer{World()};
  for (int axis = 0; axis < 3; ++axis) {
    for (const double sign : {1.0, -1.0}) {
      viewer.run_script(fmt::format("look {}{}", sign < 0 ? "-" : "", "xyz"[axis]));
      CHECK((glm::conjugate(viewer.settings().camera.rotation) * screen_out)[axis] == doctest::Approx(sign));
    }
  }
}

TEST_CASE("undo and named views return, and a bad command changes nothing") {
  Viewer viewer{World()};
  viewer.run_script("center 1,2,3\nwidth 4\nname-view first\nzoom 2\nrotate y,10\nundo");
  CHECK(viewer.settings().camera == Viewpoint{Vec3{1, 2, 3}, 2});
  viewer.run_script("view first");
  CHECK(viewer.settings().camera.width == 4);
  viewer.run_script("undo");
  const std::string before = view_of(viewer);
  CHECK(viewer.settings().camera.width == 2);
  for (const char* line : {"view second", "quantity nothing", "plugin \"lens colour=red\"", "at 3", "width 1e300"}) {
    CHECK(contains(error_of([&] { viewer.run_script(line); }), "script, line 1"));
  }
  CHECK(view_of(viewer) == before);
}

}  // namespace
}  // namespace hubble
