#include "io/lists.hpp"

#include <limits>

#include "io/reading.hpp"

namespace hubble::test {
namespace {

using Ids = std::vector<int64_t>;

template <class Read>
auto from_text(Read read, const std::string& text) {
  const TemporaryFolder folder;
  const Messages kept;
  write_file(folder / "list", text);
  return read(folder / "list");
}

std::vector<Sphere> spheres_in(const std::string& text, const Units& units = {}) {
  return from_text([&](const std::string& path) { return read_sphere_list(path, units); }, text);
}

TEST_CASE("sphere lists are read in every form") {
  const std::vector<Sphere> right{{{0.25, 0.75, -2}, 0.125}, {{1, 2, 3}, 0.5}};
  for (const char* text :
       {"0.25 0.75 -2 0.125\n1 2 3 0.5", "0.25, 0.75,-2 0.125 a name ! one\n! two\n1;2;3;5D-1;7;8\n",
        "x;y;z;radius\n0,25;0,75;-2;0,125\n1;2;3;0,5\n", "0,25 0,75 -2 0,125\n1 2 3 0,5\n",
        "any words at all here\n0.25 0.75 -2 0.125\n1 2 3 0.5\n", "x,y,z,r\n0.25,0.75,-2,0.125,77\n1,2,3,0.5\n",
        "x y z r m\n0.25 0.75 -2 0.125 9\n1 2 3 0.5\n", "x y z extent\n0.25 0.75 -2 0.125\n1 2 3 0.5\n",
        ",name,r,x,y,z\n0,a b,0.125,0.25,0.75,-2\n1,c,0.5,1,2,3\n", ",0,1,2,3\n0,0.25,0.75,-2,0.125\n1,1,2,3,0.5\n",
        "#ID(1) Xc(2) Yc(3) Zc(4) VXc(5) Rvir(6)\n8 0.25 0.75 -2 0 0.125\n9 1 2 3 0 0.5\n",
        "x [Mpc/h],y [Mpc/h],z [Mpc/h],Rvir [kpc/h]\n0.25,0.75,-2,125\n1,2,3,500\n"}) {
    CAPTURE(text);
    CHECK(spheres_in(text) == right);
  }
}

TEST_CASE("a sphere's numbers may be parted by any mix of separators") {
  const std::vector<Sphere> right{{{1, 2, 860}, 3}, {{4, 5, 6}, 7}};
  constexpr std::array between{" ", ",", ";", "\t", ", ", " ,"};
  for (size_t choice = 0; choice < 6 * 6 * 6; ++choice) {
    const std::string row =
        fmt::format("1{}2{}860{}3\n", between.at(choice % 6), between.at(choice / 6 % 6), between.at(choice / 36));
    CAPTURE(row);
    CHECK(spheres_in(row + "4 5 6 7\n") == right);
    CHECK(spheres_in("x y z r\n4 5 6 7\n" + row) == std::vector{right[1], right[0]});
  }
  CHECK(spheres_in("1.0 2 860,3 9\n4,5 6 7 a name\n") == right);
  CHECK(spheres_in("1\t2,860\t3 ; 25\t36\n4 5 6 7\n") == right);
}

TEST_CASE("a row of a sphere list that has two readings is warned of") {
  const TemporaryFolder folder;
  for (const auto& [others, z] : {std::pair{"4 5 6 7\n", 860.3}, {"4.5 5 6 7\n", 860.0}, {"4,5,6,7\n", 860.0}}) {
    CAPTURE(others);
    const Messages kept;
    write_file(folder / "list", std::string("1 2 860,3 9\n") + others);
    CHECK(read_sphere_list(folder / "list", {}).at(0).center.z == z);
    CHECK(contains(kept.text, "list:1: "));
  }
}

TEST_CASE("a sphere list's unit is converted to the snapshot's") {
  const Units in_mpc_per_h{.length_kpc = 1000, .cosmological = true, .expansion = 0.25, .little_h = 0.5, .per_h = true};
  for (const auto& [unit, x] :
       {std::pair{"Mpc/h", 8.0}, {"kpc/h", 8e-3}, {"kpc", 4e-3}, {"cMpc", 4.0}, {"pkpc", 0.016}}) {
    CAPTURE(unit);
    const Sphere sphere = spheres_in(fmt::format("x [{}],y,z,radius\n8,16,0,4\n", unit), in_mpc_per_h).at(0);
    CHECK(sphere.center.x == doctest::Approx(x).scale(0));
    CHECK(sphere.center.y == doctest::Approx(2 * x).scale(0));
    CHECK(sphere.radius == doctest::Approx(x / 2).scale(0));
  }
  CHECK(spheres_in("x [Mpc],y,z,r [kpc]\n1,2,3,500\n", {.length_kpc = 1}) ==
        std::vector<Sphere>{{{1e3, 2e3, 3e3}, 500}});
}

TEST_CASE("a radius has its own unit") {
  const Units units{.length_kpc = 1, .cosmological = true, .expansion = 0.25, .little_h = 0.5, .per_h = true};
  for (const char* text : {"x,y,z,r [pkpc]\n300,400,500,50\n", "x [cMpc/h],y,z,R200c [pkpc]\n0.3,0.4,0.5,50\n",
                           "x [kpc],y,z,r [pkpc]\n600,800,1000,50\n", "x [pkpc],y,z,r [kpc]\n150,200,250,50\n",
                           "x,y,z,r [mag],Rvir\n300,400,500,17,100\n",
                           "GroupPos_0,GroupPos_1,GroupPos_2,Group_M_Crit200,Group_R_Crit200\n300,400,500,5,100\n"}) {
    CAPTURE(text);
    const Sphere sphere = spheres_in(text, units).at(0);
    CHECK(sphere.center.y == doctest::Approx(400));
    CHECK(sphere.radius == doctest::Approx(100));
  }
}

TEST_CASE("AHF's lengths are comoving kpc/h from the corner, and spheres out of scale are warned of") {
  const TemporaryFolder folder;
  const auto read = [&](const char* text) {
    write_file(folder / "list", text);
    const Units units{.length_kpc = 2000, .cosmological = true, .expansion = 0.25, .little_h = 0.5};
    return read_sphere_list(folder / "list", units, {Vec3{-0.5}, Vec3{0.5}}, true).at(0);
  };
  const Messages kept;
  const Sphere halo = read("#ID(1) hostHalo(2) Xc(3) Yc(4) Zc(5) Rvir(6)\n0 -1 750 500 500 100\n");
  CHECK(halo.center.x == doctest::Approx(0.25));
  CHECK(halo.radius == doctest::Approx(0.1));
  CHECK(!contains(kept.text, "another unit"));
  read("750 500 500 100\n");
  CHECK(contains(kept.text, "exceed the box"));
  read("750 500 500 0.1\n");
  CHECK(contains(kept.text, "far outside"));
}

TEST_CASE("a bad sphere list is refused at its line") {
  const auto refusal = [](const char* text) { return error_of([&] { spheres_in(text); }); };
  CHECK(contains(refusal("1 2 3\n1 2 3 4\n"), ":1:"));
  CHECK(contains(refusal("1 2 3 4\n0,25;0,75;0,5\n"), ":2:"));
  CHECK(contains(refusal("x;y;z;r\n1.234,5;0,75;0,5;2\n"), "thousands"));
  CHECK(contains(refusal("1 2 3 4\n\n1 2 3 -4\n"), "line 3"));
  CHECK(contains(refusal("x,y,z,r,m\n1,2,3,,5\n"), "line 2"));
  CHECK(contains(refusal("id x y z\n1 2 3 4\n"), "no radius"));
  CHECK(contains(refusal("0,25;0,75;2;0,5\n0,25;1;2\n"), ":2:"));
  CHECK(contains(refusal("0.5 1 2 3\n0.5 1 2 3\n0,25 0,75 2 1\n"), ":3:"));
  CHECK(contains(refusal("# none\n"), "no sphere"));
}

TEST_CASE("a first line that may be the numbers with which pandas heads columns is warned of") {
  const auto warns = [](auto read, const char* text) {
    const TemporaryFolder folder;
    const Messages kept;
    write_file(folder / "list", text);
    read(folder / "list");
    return contains(kept.text, "pandas");
  };
  const auto read_spheres = [](const std::string& path) { read_sphere_list(path, {}); };
  CHECK(warns(read_id_file, "0\n17\n4\n"));
  CHECK(warns(read_id_file, "0,1\r\n17,18\r\n"));
  CHECK(warns(read_spheres, "0,1,2,3\n5,6,7,1\n"));
  for (const char* text : {"0\n", "0 17 4\n", "# mine\n0\n17\n", "id\n0\n17\n", ",0\n0,17\n"}) {
    CAPTURE(text);
    CHECK_FALSE(warns(read_id_file, text));
  }
  CHECK_FALSE(warns(read_spheres, "0,1,2,3\n"));
  CHECK_FALSE(warns(read_spheres, "0,1,2,4\n5,6,7,1\n"));
}

TEST_CASE("ids come from a table's column, or from every cell") {
  for (const char* text : {"3 4\n5",
                           "ParticleIDs\n3\n+4\n5.0\n",
                           "\"3\";\"4\";5;;\n",
                           "# ids of stars\n3 4 5\n",
                           "mass,id\n0.5,3\n1.5,4\n2.5,5\n",
                           ",id\n0,3\n1,4\n2,5\n",
                           ",0\n0,3\n1,4\n2,5\n",
                           "\"id\"\n\"1\" 3\n\"2\" 4\n\"3\" 5\n",
                           "# id halo\n3 1\n4 1\n5 2\n",
                           "Stars of halo 7\nid\n3\n4\n5\n",
                           "ID\n\"3\"\n4\n5,\n",
                           "# my ids\n3 4\n5\n",
                           "id\n3, 4\n5\t\n",
                           "name;id\na;3\nb;4\nc;5\n",
                           "\"\",\"x\"\n\"1\",3\n\"2\",4\n\"3\",5\n",
                           "\"\";\"V1\"\r\n\"1\";3\r\n\"2\";4\r\n\"3\";5\r\n",
                           "\"x\"\n3\n4\n5\n",
                           "\"x\"\n\"1\" 3\n\"2\" 4\n\"3\" 5\n",
                           ",members\n0,3\n1,4\n2,5\n",
                           "name,id\n#1,3\nb,4\n#3,5\n"}) {
    CAPTURE(text);
    CHECK(from_text(read_id_file, text) == Ids{3, 4, 5});
  }
  CHECK(from_text(read_id_file, "18446744073709551615 9223372036854775808 -9223372036854775807") ==
        Ids{-1, std::numeric_limits<int64_t>::min(), -std::numeric_limits<int64_t>::max()});
  for (const char* text :
       {"18446744073709551616", "\"1,234\"\n", "a,b\n1,2\n", "id,m\n1,2\n,3\n", "12x\nid\n3\n4\nfive\n"}) {
    CAPTURE(text);
    CHECK(contains(error_of([&] { from_text(read_id_file, text); }), "is not an id"));
  }
}

}  // namespace
}  // namespace hubble::test
