#include "live/halo_list.hpp"

#include "live/trip.hpp"
#include "session/source.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

// Their numbers have gaps, many have the same mass, and some have none.
Facts facts_with_halos(int count) {
  auto catalog = std::make_shared<HaloCatalog>();
  for (int i = 0; i < count; ++i) {
    catalog->halos.rows.push_back({.number = int64_t{3} * i, .mass = i % 7 == 1 ? not_known : 1.0 + i * i % 23});
  }
  Facts facts = Source().facts({});
  facts.halos = catalog;
  return facts;
}

TEST_CASE("the list of haloes is sorted, and the keys step through it in that order") {
  const Facts facts = facts_with_halos(200);
  const HaloTable& table = facts.halos->halos;
  const HaloList list(facts, UnitSystem::file, "-mass");
  REQUIRE(list.headings().size() == 2);
  CHECK(list.headings()[1].command == "sort-halos mass");
  CHECK(list.rows(195, 10).size() == 5);

  const HaloOrder order("-mass");
  const Halo* before = nullptr;
  size_t place = 0;
  for (const HaloList::Row& row : list.rows(0, 200)) {
    const Halo* halo = table.find(row.number);
    CHECK(list.place_of(row.number) == place++);
    CHECK(order.beside(table.rows, before, true) == halo);
    CHECK(order.beside(table.rows, halo, false) == before);
    CHECK((before == nullptr || std::isnan(halo->mass) || halo->mass <= before->mass));
    before = halo;
  }
  CHECK(order.beside(table.rows, before, true) == nullptr);
}

TEST_CASE("a trip draws back, takes the short way round the box without a jump, and yields to the user") {
  Session session;
  Viewpoint& camera = session.settings.camera;
  const Viewpoint from{.center = Vec3{0.4, 0, 0}, .width = 0.01}, to{.center = Vec3{-0.4, 0, 0}, .width = 0.002};
  const auto set_out = [&] {
    camera = to;
    session.controls.trip = Trip{from, to};
    begin_trip(session, 0);
    CHECK(camera == from);
  };
  set_out();
  double widest = 0;
  for (int step = 1; session.controls.trip; ++step) {
    REQUIRE(step < 1000);
    const Viewpoint last = camera;
    continue_trip(session, Vec3{1}, 0.005 * step);
    CHECK(glm::length(wrap(*camera.center - *last.center, Vec3{1})) < 0.05 * *camera.width);
    CHECK(std::abs(std::log(*camera.width / *last.width)) < 0.05);
    CHECK(std::abs(camera.center->x) > 0.399);
    widest = std::max(widest, *camera.width);
  }
  CHECK(widest > 0.19);
  CHECK(camera == to);

  set_out();
  continue_trip(session, Vec3{1}, 0.3);
  camera.zoom(2);
  const Viewpoint zoomed = camera;
  continue_trip(session, Vec3{1}, 0.4);
  CHECK(camera == zoomed);
  CHECK_FALSE(session.controls.trip);
}

}  // namespace
}  // namespace hubble
