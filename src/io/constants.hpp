#pragma once

namespace hubble::io {

inline constexpr double cm_per_kpc = 3.0856775814913673e21;
inline constexpr double cm_per_au = 1.495978707e13;
inline constexpr double grams_per_msun = 1.98841e33;
inline constexpr double grams_per_proton = 1.67262192595e-24;
inline constexpr double boltzmann = 1.380649e-16;  // erg / K.
inline constexpr double seconds_per_year = 3.15576e7;
inline constexpr double seconds_per_gyr = 3.15576e16;
inline constexpr double gyr_per_kpc_over_kms = 0.9777922216807891;
inline constexpr double gravity = 4.30091727e-6;                 // kpc (km/s)^2 / Msun.
inline constexpr double proton_mass_over_boltzmann = 121.14751;  // K / (km/s)^2.

}  // namespace hubble::io
