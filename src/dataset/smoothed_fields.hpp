#pragma once

#include "dataset/field.hpp"

namespace hubble {

struct SmoothedFields {
  Field h;
  Field density;
};

}  // namespace hubble
