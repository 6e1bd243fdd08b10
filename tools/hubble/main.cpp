#include "program/program.hpp"
#include "window/window.hpp"

int main(int argc, char** argv) {
  return hubble::run_program(argc, argv, {.is_available = hubble::has_display, .show = hubble::run_window});
}
