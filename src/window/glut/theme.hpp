// The colours of everything around the picture.
#pragma once

#include "image/picture.hpp"

namespace hubble::ui::theme {

inline constexpr Color surface{20, 22, 28};
inline constexpr Color well{13, 14, 19};
inline constexpr Color control{37, 41, 51};
inline constexpr Color hovered{53, 59, 73};
inline constexpr Color text{226, 229, 236};
inline constexpr Color faint{143, 151, 168};
inline constexpr Color accent{255, 171, 74};
inline constexpr Color chosen{116, 72, 30};
inline constexpr Color good{94, 203, 139};
inline constexpr Color bad{255, 112, 102};

}  // namespace hubble::ui::theme
