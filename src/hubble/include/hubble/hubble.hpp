// Hubble as a library. docs/library.md is its manual.
//
//   const hubble::Context context;
//   const hubble::Dataset snapshot = hubble::Dataset::open(context, {"run.00512"}, {{"units", "physical"}});
//   const hubble::Dataset disc = snapshot.view({{"center", "shrink"}, {"face-on"}, {"width", "50kpc"}});
//   const hubble::Map map = disc.map({{"family", "gas"}, {"quantity", "temperature"}});
//   const double mass = disc.measure("10kpc")["mass"].value();
#pragma once

#include "hubble/context.hpp"
#include "hubble/dataset.hpp"
#include "hubble/error.hpp"
#include "hubble/fof.hpp"
#include "hubble/halos.hpp"
