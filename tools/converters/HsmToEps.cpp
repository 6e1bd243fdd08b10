#include "converter.hpp"

int main(int argc, char** argv) {
  return hubble::run_converter({"HsmToEps", "SNAP.hsm < SNAP > SNAP.eps",
                                "Puts smoothing lengths into the eps (gas: hsmooth) of a TIPSY snapshot.", "softening"},
                               {argv + 1, argv + argc});
}
