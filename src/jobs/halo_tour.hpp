// The haloes that `each-halo` goes through, and the view of each.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "io/halos/catalog.hpp"
#include "jobs/master.hpp"

namespace hubble {

class HaloTour {
 public:
  HaloTour(const Master& master, Settings settings);  // It throws if no halo has a number in their span.

  std::span<const Halo> halos() const { return halos_; }

  // The settings as `center halo:N` leaves them, but not yet turned face-on or edge-on. That is quick.
  Settings centered_on(const Halo& halo) const;

  // Calls visit(halo, settings) for each halo that is `wanted`, with the settings of its single frame. One that cannot
  // be framed, as for want of r200c, is left out with a warning. If that leaves none at all, it throws the reason.
  void for_each(const std::function<bool(const Halo&)>& wanted,
                const std::function<void(const Halo&, Settings)>& visit) const;

 private:
  Settings framing(const Halo& halo) const;

  const Master& master_;
  Settings settings_;
  std::shared_ptr<const HaloCatalog> catalog_;
  std::span<const Halo> halos_;
};

}  // namespace hubble
