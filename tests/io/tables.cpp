#include "io/ids.hpp"
#include "io/reading.hpp"
#include "io/text/column_unit.hpp"

namespace hubble::test {
namespace {

using doctest::Approx;

struct Table {
  explicit Table(const std::string& text) : snapshot(saved_and_opened(folder / "table", text)) {}

  Numbers operator[](std::string_view name) const { return values_of(*snapshot, name); }
  // The first value in kpc, solar masses, km/s and Gyr.
  double physical(std::string_view name) const {
    const SnapshotInfo& info = snapshot->info();
    return (*this)[name][0] * conversion(info.units, info.parts[0].find(name)->dimension, UnitSystem::physical).factor;
  }

  TemporaryFolder folder;
  Messages messages;
  std::shared_ptr<const Snapshot> snapshot;
};

std::string refusal_of(const std::string& text) {
  return error_of([&] { Table{text}["x"]; });
}

void check_two_particles(const Table& table) {
  CHECK(table["x"] == Numbers{1.5, 2.5});
  CHECK(table["y"] == Numbers{-4, 0.25});
  CHECK(table["z"] == Numbers{6, 7});
  CHECK(table["mass"] == Numbers{20, 30});
}

TEST_CASE("tables are read by their headers, as each program writes them") {
  const std::string blanks = "20 1.5 -4 6\n30 2.5 0.25 7\n", commas = "20,1.5,-4,6\n30,2.5,0.25,7\n";
  const std::vector<std::pair<std::string, std::string>> tables{
      {"pandas with its index", ",m,x,y,z\n0,20,1.5,-4,6\n1,30,2.5,0.25,7\n"},
      {"pandas with gaps", "age,m,x,y,z,young,name\n,20,1.5,-4,6,True,\n3,30,2.5,0.25,7,False,b\n"},
      {"pandas printed", "    m    x     y  z\n17  20  1.5 -4.00  6\n3  30  2.5  0.25  7\n"},
      {"pandas as Markdown",
       "|    | m | x | y | z |\n|---:|--:|--:|--:|--:|\n| 0 | 20 | 1.5 | -4 | 6 |\n| 1 | 30 | 2.5 | 0.25 | 7 |\n"},
      {"R's write.table", "\"m\" \"x\" \"y\" \"z\" \"t\"\n\"4\" 20 1.5 -4 6 NA\n\"9\" 30 2.5 0.25 7 1\n"},
      {"R's write.csv2", "\"\";\"m\";\"x\";\"y\";\"z\"\n\"a\";20;1,5;-4;6\n\"b\";30;2,5;0,25;7\n"},
      {"yt", "particle_mass,particle_position_x,particle_position_y,particle_position_z\n" + commas},
      {"yt's pairs", "# ('gas', 'mass') ('gas', 'x') ('gas', 'y') ('gas', 'z')\n" + blanks},
      {"components", "Masses,Coordinates_0,Coordinates_1,Coordinates_2\n" + commas},
      {"units with blanks", "# Mass [1e10 Msun] x [kpc] y [kpc] z [kpc]\n" + blanks},
      {"a lead-in", "# columns: m x y z\n" + blanks},
      {"names with blanks", "particle mass   pos x   pos y   pos z\n" + blanks},
      {"IPAC",
       "\\catalog = 'a'\n|mass|x|y|z|\n|double|double|double|double|\n|solMass|pc|pc|pc|\n|null|null|null|null|\n" +
           blanks},
      {"reStructuredText", "== === === =\nm x y z\n== === === =\n" + blanks + "== === === =\n"},
      {"RDB", "m\tx\ty\tz\nN\tN\tN\tN\n20\t1.5\t-4\t6\n30\t2.5\t0.25\t7\n"},
      {"Source Extractor",
       "# 1 MASS The mass [solMass]\n# 2 X Across [pc]\n# 3 Y Up [pc]\n# 4 Z Depth [pc]\n" + blanks},
      {"AHF", "#Mvir(1)\tXc(2)\tYc(3)\tZc(4)\t\n 20\t 1.5\t -4\t 6\n 30\t 2.5\t 0.25\t 7\n"},
      {"a typeset minus", "x y z m\n1.5 −4 6 20\n2.5 0.25 7 30\n"}};
  for (const auto& entry : tables) {
    CAPTURE(entry.first);
    const Table table(entry.second);
    check_two_particles(table);
    CHECK(table.messages.text.empty());
  }
}

TEST_CASE("a missing value is NaN, and true is 1") {
  const Table table("x,y,z,age,young\n1,2,3,,True\n4,5,6,8,False\n");
  CHECK(std::isnan(table["age"][0]));
  CHECK(table["age"][1] == 8);
  CHECK(table["young"] == Numbers{1, 0});
}

TEST_CASE("a spreadsheet's total is no particle, and its error values are no comments") {
  const Table table("x,y,z,name\n1,2,3,a\n#N/A,5,6,b\n1,7,9,Total\n");
  CHECK(table["y"] == Numbers{2, 5});
  CHECK(contains(table.messages.text, "total"));
  CHECK(contains(refusal_of("x,y,z\n1,2,3\n#DIV/0!,5,6\n"), ":3: '#DIV/0!'"));
}

TEST_CASE("a header that is not used is warned of") {
  const std::string commas = "1.5,-4,6.0,20\n2.5,0.25,7,30\n";
  for (const std::string& text :
       {"a,b,c,d\n" + commas, "# ra dec distance weight\n" + commas, "x,y,z\n" + commas,
        "0,1,2,3\n1.5,-4.,6.,20\n2.5,0.25,7,30\n" + std::string(), "# Column 1: a\n# Column 2: b\n" + commas,
        std::string(",0,1,2,3\n0,1.5,-4,6,20\n1,2.5,0.25,7,30\n")}) {
    CAPTURE(text);
    const Table table(text);
    check_two_particles(table);
    CHECK(contains(table.messages.text, "not used"));
  }
  CHECK(Table("# A run of 2024\n" + commas).messages.text.empty());
  CHECK(contains(Table("3\n" + commas).messages.text, "cut short"));
}

TEST_CASE("names that collide are told apart") {
  const Table table("Z,x,y,z,Fe/H,Fe/O,M/L,A[x],A[y]\n9,1,2,3,4,5,6,7,8\n");
  for (const auto& [name, value] :
       {std::pair{"z", 3}, {"Z", 9}, {"Fe/H", 4}, {"Fe/O", 5}, {"M/L", 6}, {"A[x]", 7}, {"A[y]", 8}, {"mass", 1}}) {
    CHECK(table[name][0] == value);
  }
  CHECK(table.messages.text.empty());
  CHECK(Table("z,X,Y,Z\n9,1,2,3\n")["z"][0] == 3);          // The first is a redshift.
  CHECK(Table("X,Y,Z,x,y,z\n7,8,9,1,2,3\n")["x"][0] == 1);  // The first are mass fractions.
  CHECK(Table("z,pos_x,pos_y,pos_z\n9,1,2,3\n")["z"][0] == 3);

  const Table twice("z,x,y,z,a,a\n9,1,2,3,4,5\n");
  CHECK(twice["z"][0] == 3);
  CHECK(twice["z_1"][0] == 9);
  CHECK(twice["a_6"][0] == 5);
  CHECK(contains(twice.messages.text, "column 4 is taken"));
}

TEST_CASE("what is ambiguous or damaged is refused with its cause") {
  CHECK(contains(refusal_of("x,y,z\n0,25,0,75,0,5\n"), "decimal commas"));
  CHECK(contains(refusal_of("x,y,z\n\"1,234\",2.5,3\n"), "thousands"));
  CHECK(contains(refusal_of("x;y;z\n0,5;2;3\n1.234;2;3\n"), "thousands"));
  CHECK(contains(refusal_of("total mass x y z\n7 1 2 3\n"), "names 5 columns"));
  CHECK(contains(refusal_of("Title\n1 2 oops\n4 5 6\n"), ":2:"));
  CHECK(contains(refusal_of("x,y,z,age\n1,2,3,\n4,5,6\n"), ":3: has 3 values"));
  CHECK(contains(refusal_of("x [kpc],y [deg],z [kpc]\n1,2,3\n"), "same unit"));
}

TEST_CASE("only lengths, masses and times mark a heading as a unit") {
  CHECK(io::text::find_column_unit("1e9 Msun/kpc³"));
  for (const char* text : {"", "1", "H", "G", "dex", "code_length", "kpc)"}) CHECK(!io::text::find_column_unit(text));
  CHECK(Table("x,y,z,L [erg/s]\n1,2,3,4\n").snapshot->info().parts[0].find("L")->dimension.fixed_unit == "erg s-1");
}

TEST_CASE("a column's unit is its own") {
  const Table table(
      "x [kpc],y (pc),z/Mpc,mass [1e10 Msun],vx [m/s],rho [Msun/pc^3],age [Myr],size [pc]\n1,2,3,4,5,6,7,8\n");
  const std::vector<std::pair<std::string, double>> right{
      {"x", 1}, {"y", 2e-3}, {"z", 3e3}, {"mass", 4e10}, {"vx", 5e-3}, {"density", 6e9}, {"age", 7e-3}, {"size", 8e-3}};
  for (const auto& [name, value] : right) CHECK(table.physical(name) / value == Approx(1));
  CHECK(table["y"][0] == Approx(2e-3));
  CHECK(table["age"][0] == 7);

  CHECK(Table("x_pc y_pc z_pc\n1 2 3\n").physical("z") == Approx(3e-3));
  CHECK(Table("x,y,z\nMpc,Mpc,Mpc\n1,2,3\n").physical("z") == Approx(3e3));
  CHECK(Table("x[Mpc/h] y[Mpc/h] z[Mpc/h]\n1 2 3\n").snapshot->info().units.length_kpc == 0);  // It gives no h.
}

TEST_CASE("ECSV has its units in its description") {
  const Table table(
      "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: mass, unit: 1e+10 solMass, datatype: float64}\n"
      "# - name: x\n#   unit: pc\n#   datatype: float64\n# - {name: y, unit: pc, datatype: float64}\n"
      "# - {name: z, unit: pc, datatype: float64}\n# - {name: t, datatype: float64}\n# schema: astropy-2.0\n"
      "mass x y z t\n20 1.5 -4 6 \"\"\n30 2.5 0.25 7 1\n");
  check_two_particles(table);
  CHECK(table.physical("x") == Approx(1.5e-3));
  CHECK(table.physical("mass") == Approx(2e11));
}

TEST_CASE("SKIRT's smoothing length is the whole radius of the kernel") {
  const Table table(
      "# stars\n# Column 1: x-coordinate (kpc)\n# Column 2: position y (kpc)\n# Column 3: position z (kpc)\n"
      "# column 4: smoothing length (pc)\n# Column 5: initial mass (Msun)\n# Column 6: metallicity (1)\n"
      "# Column 7: age (yr)\n1.5 -4 6 500 20 0.02 1e9\n2.5 0.25 7 100 30 0.01 2e9\n");
  check_two_particles(table);
  CHECK(table["h"][0] == Approx(0.25));
  CHECK(table["metals"][0] == 0.02);
  CHECK(table.snapshot->info().parts[0].find("age")->dimension.fixed_unit == "yr");
}

TEST_CASE("Rockstar's comments give the units, the time and the box") {
  const Table table(
      "#ID Mvir Rvir X Y Z VX VY VZ\n#a = 0.25\n#Om = 0.3; Ol = 0.7; h = 0.5\n#Box size: 50.0 Mpc/h\n"
      "#Units: Masses in Msun / h\n#Units: Positions in Mpc / h (comoving)\n"
      "#Units: Velocities in km / s (physical, peculiar)\n"
      "#Units: Halo Distances, Lengths, and Radii in kpc / h (comoving)\n7 1e12 200 1 2 3 100 0 0\n");
  CHECK(table.physical("x") == Approx(500));
  CHECK(table.physical("Rvir") == Approx(100));
  CHECK(table.physical("mass") == Approx(2e12));
  CHECK(table.physical("vx") == Approx(100));
  CHECK(table.snapshot->info().time == 0.25);
  CHECK(table.snapshot->info().period.x == 50);
}

Table with_columns(const std::string& headings, const std::string& cells) {
  return Table(fmt::format("x [kpc],y [kpc],z [kpc],{}\n1,2,3,{}\n", headings, cells));
}

TEST_CASE("an evident mass is the mass, and keeps its own name") {
  for (const char* heading : {"Mstar [Msun]", "stellar_mass", "M200c", "SubhaloMass", "Group_M_Crit200", "MassMsun"}) {
    CAPTURE(heading);
    const Table table = with_columns(heading, "5e9");
    CHECK(table["mass"][0] == 5e9);
    CHECK(table.messages.text.empty());
  }
  const Table table = with_columns("Mstar,M200c", "5e9,1e12");
  CHECK(table["mass"][0] == 1e12);
  CHECK(table["Mstar"][0] == 5e9);
  CHECK(table["M200c"][0] == 1e12);
}

TEST_CASE("a logarithm of the mass is raised") {
  for (const char* heading :
       {"mass [log Msun]", "mass [dex(solMass)]", "M (log10(Msun))", "log mass [Msun]", "log10(M/Msun)",
        "log(Mstar) [Msun]", "logMvir_Msun", "lgM [dex(Msun)]", "mass..log.Msun."}) {
    CAPTURE(heading);
    CHECK(with_columns(heading, "10").physical("mass") == Approx(1e10));
  }
  for (const char* heading : {"logM", "log10_mass", "log10(mass)", "mass [dex]"}) {
    CAPTURE(heading);
    CHECK(with_columns(heading, "10")["mass"][0] == Approx(1e10));
  }
  CHECK(with_columns("ln(mass)", "2")["mass"][0] == Approx(7.389056));
  CHECK(with_columns("logM", "10")["logM"][0] == 10);
  CHECK(with_columns("logM,mass", "10,7")["mass"][0] == 7);
  CHECK(with_columns("temperature [log K]", "4").physical("temperature") == Approx(1e4));
}

TEST_CASE("a magnitude is no mass, and an open choice of mass is warned of") {
  struct Case {
    const char *headings, *cells;
    double mass;
    bool warns;
  };
  for (const Case& one : {Case{"m [mag],Mvir", "21.5,1e12", 1e12, false},
                          {"m [Msun],Mvir", "21.5,1e12", 21.5, false},
                          {"m,Mvir", "21.5,1e12", 1e12, true},
                          {"m,Mvir [Msun]", "0.5,1e12", 1e12, true},
                          {"m,Mvir", "1e6,1e12", 1e6, true},
                          {"M", "-21", 1, true},
                          {"Mgas,Mstar", "3,4", 4, true},
                          {"host_mass", "7", 1, true},
                          {"heft [Msun]", "7", 1, true}}) {
    CAPTURE(one.headings);
    const Table table = with_columns(one.headings, one.cells);
    CHECK(table["mass"][0] == one.mass);
    CHECK(contains(table.messages.text, "mass") == one.warns);
  }
}

TEST_CASE("a magnitude is no smoothing length") {
  const auto has_h = [](const Table& table) { return table.snapshot->info().parts[0].has("h"); };
  CHECK(!has_h(with_columns("H", "12")));
  CHECK(!has_h(with_columns("H,He", "0.75,0.25")));
  CHECK(!has_h(with_columns("h [mag]", "12")));
  CHECK(!has_h(with_columns("H [km/s/Mpc]", "70")));
  CHECK(with_columns("H [pc]", "12")["h"][0] == Approx(0.012));
  CHECK(Table("X,Y,Z,H\n1,2,3,0.5\n").messages.text.empty());
  const Table open("x,y,z,H\n1,2,3,12\n");
  CHECK(open["h"][0] == 12);
  CHECK(contains(open.messages.text, "'H' is taken as the smoothing length"));
}

TEST_CASE("a name such as #2 begins no comment, and a row that is left out is told of") {
  for (const char* text : {"name,x,y,z,m\na,1.5,-4,6,20\n#2,2.5,0.25,7,30\n",
                           "name\tx\ty\tz\tm\n#1\t1.5\t-4\t6\t20\n#2\t2.5\t0.25\t7\t30\n",
                           "name x y z m\n#1 1.5 -4 6 20\n# A remark\nb 2.5 0.25 7 30 # Another\n",
                           "x,name,y,z,m\n1.5,a#b,-4,6,20\n2.5,#c,0.25,7,30\n",
                           "name,x,y,z,m\n\"#a\",1.5,-4,6,20\n\"%b\",2.5,0.25,7,30\n"}) {
    CAPTURE(text);
    const Table table(text);
    check_two_particles(table);
    CHECK(table.messages.text.empty());
  }
  for (const char* text : {"name,x,y,z,m\n#c,9,9,9,9\na,1.5,-4,6,20\nb,2.5,0.25,7,30\n",
                           "name,x,y,z,m\na,1.5,-4,6,20\n%c,9,9,9,9\nb,2.5,0.25,7,30\n",
                           "id,x,y,z,m\n1,1.5,-4,6,20\n#2,9,9,9,9\n3,2.5,0.25,7,30\n"}) {
    CAPTURE(text);
    const Table table(text);
    check_two_particles(table);
    CHECK(contains(table.messages.text, "left out as a comment"));
  }
  CHECK(contains(refusal_of("name,x,y,z\na,1,2,3\n#2,about 4,5,6\n"), ":3: 'about 4'"));
}

TEST_CASE("mpc is a milliparsec where a standard says so, and is otherwise warned of") {
  CHECK(Table("# %ECSV 1.0\n# - {name: x, unit: mpc}\nx y z\n1 2 3\n").physical("x") * 1e6 == Approx(1));
  const Table typed("x [mpc],y,z\n1,2,3\n");
  CHECK(typed.physical("x") == Approx(1e3));
  CHECK(contains(typed.messages.text, "milliparsecs"));
  const Messages kept;
  CHECK(unit_ratio(parse_unit("Msun/Mpc^2"), parse_unit("Msun/kpc^2")) == Approx(1e-6));
  CHECK(kept.text.empty());
  CHECK(unit_ratio(parse_unit("Msun/mpc^2"), parse_unit("Msun/Mpc^2")) == 1);
  CHECK(contains(kept.text, "milliparsecs"));
}

TEST_CASE("a rate reads in solar masses a year") {
  const Table table = with_columns("m [Msun],vx [km/s],SFR [Msun/Gyr],flux [Msun/yr/pc^2]", "1,1,1000,2");
  CHECK(table.physical("SFR") * 1e6 == Approx(1));
  CHECK(table.physical("flux") == Approx(2e6));
  const SnapshotInfo& info = table.snapshot->info();
  CHECK(conversion(info.units, info.parts[0].find("SFR")->dimension, UnitSystem::physical).label == "M☉/yr");
}

TEST_CASE("headings are read as R mangles them, and as Subfind's catalogues number them") {
  const Table mangled("x..pc.,y.pc.,z.pc,mass..Msun.,vx..km.s.\n1,2,3,4,5\n");
  CHECK(mangled.physical("z") * 1e3 == Approx(3));
  CHECK(mangled.physical("mass") == Approx(4));
  CHECK(mangled.physical("vx") == Approx(5));
  const Units lost = Table("x..Mpc.h.,y..Mpc.h.,z..Mpc.h.,mass..10.10.Msun.\n1,2,3,4\n").snapshot->info().units;
  CHECK((lost.length_kpc == 0 && lost.mass_msun == 0));
  check_two_particles(Table("SubhaloMass,SubhaloPos_0,SubhaloPos_1,SubhaloPos_2\n20,1.5,-4,6\n30,2.5,0.25,7\n"));
  CHECK(Table("x,y,z,Vel_0,Vel_1,Vel_2\n1,2,3,4,5,6\n")["vy"][0] == 5);
  CHECK(!Table("x,y,z,vel_1,vel_2,vel_3\n1,2,3,4,5,6\n").snapshot->info().parts[0].has("vy"));
}

TEST_CASE("a machine-readable table is read by its byte-by-byte description") {
  const std::string rule = std::string(80, '-') + "\n";
  const auto described = [&](std::string_view x) {
    return fmt::format(
        "Title: Clusters\nByte-by-byte Description of file: table.dat\n{0} Bytes Format Units Label Explanations\n{0}"
        " 1- 5 A5 --- Name The name,\n      in 2 words\n 7- 8 I2 10+10solMass mass The mass\n    10 I1 Myr age ? Its "
        "age\n"
        "12-14 F3.1 pc {1} Across\n15-18 F4.2 pc y Up\n20-20 I1 pc z Depth\n22-22 I1 [K] temp Warmth\n{0}"
        "Note (1): 1 2 3 4\n{0}",
        rule, x);
  };
  const std::string rows = "M 13  20   1.5-4.0 6 4\nPal 5 30 8 2.50.25 7 5\n";
  const Table table(described("x") + rows);
  check_two_particles(table);
  CHECK(table.physical("mass") == Approx(2e11));
  CHECK(table.physical("temperature") == Approx(1e4));
  CHECK(std::isnan(table["age"][0]));
  CHECK(contains(refusal_of(described("RAdeg") + rows), "no column labelled x"));
  CHECK(contains(refusal_of(described("x")), "has no rows"));
}

TEST_CASE("a table's ids keep all their bits, and print as it has them") {
  const Table wide("id x y z\n18446744073709551614 1 2 3\n9007199254740993.0 1 2 3\n");
  CHECK(values_of<int64_t>(*wide.snapshot, "id") == std::vector<int64_t>{-2, 9007199254740993});
  CHECK(format_id(*wide.snapshot, -2) == "18446744073709551614");
  CHECK(format_id(*Table("id x y z\n5 1 2 3\n-2 1 2 3\n").snapshot, -2) == "-2");
}

}  // namespace
}  // namespace hubble::test
