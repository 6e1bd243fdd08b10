#include "converter.hpp"

int main(int argc, char** argv) {
  return hubble::run_converter(
      {"EpsToPot", "SNAP.den < SNAP.eps > SNAP.pot", "Puts densities into the phi of a TIPSY snapshot.", "potential"},
      {argv + 1, argv + argc});
}
