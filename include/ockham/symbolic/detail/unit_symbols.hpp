#pragma once

// The symbols of units, and what each is in the base units of SI.

#include <ockham/core/detail/text.hpp>
#include <ockham/core/error.hpp>

#include <array>
#include <cmath>
#include <numbers>

namespace ockham::detail::symbolic {

inline constexpr std::string_view base_symbols[] = {"kg", "m", "s", "A", "K", "mol", "cd"};

/// The exponents of those seven and, last, of e. So multiplying units adds these.
using SiExponents = std::array<double, 8>;

struct UnitSymbol {
    /// Its spellings, each between spaces.
    std::string_view names;
    std::array<int, 7> exponents;
    double size = 1;
};

inline constexpr UnitSymbol symbols_with_prefixes[] = {{" g ", {1}, 1e-3},
                                                       {" m ", {0, 1}},
                                                       {" s ", {0, 0, 1}},
                                                       {" A ", {0, 0, 0, 1}},
                                                       {" K ", {0, 0, 0, 0, 1}},
                                                       {" mol ", {0, 0, 0, 0, 0, 1}},
                                                       {" cd lm ", {0, 0, 0, 0, 0, 0, 1}},
                                                       {" rad sr ", {}},
                                                       {" Hz Bq ", {0, 0, -1}},
                                                       {" N ", {1, 1, -2}},
                                                       {" Pa ", {1, -1, -2}},
                                                       {" J ", {1, 2, -2}},
                                                       {" W ", {1, 2, -3}},
                                                       {" C ", {0, 0, 1, 1}},
                                                       {" V ", {1, 2, -3, -1}},
                                                       {" F ", {-1, -2, 4, 2}},
                                                       {" ohm Ohm \u03a9 \u2126 ", {1, 2, -3, -2}},
                                                       {" S ", {-1, -2, 3, 2}},
                                                       {" Wb ", {1, 2, -2, -1}},
                                                       {" T ", {1, 0, -2, -1}},
                                                       {" G ", {1, 0, -2, -1}, 1e-4},
                                                       {" H ", {1, 2, -2, -2}},
                                                       {" lx ", {0, -2, 0, 0, 0, 0, 1}},
                                                       {" Gy Sv ", {0, 2, -2}},
                                                       {" kat ", {0, 0, -1, 0, 0, 1}},
                                                       {" L l ", {0, 3}, 1e-3},
                                                       {" M ", {0, -3, 0, 0, 0, 1}, 1e3},
                                                       {" t ", {1}, 1e3},
                                                       {" Da ", {1}, 1.66053906892e-27},
                                                       {" eV ", {1, 2, -2}, 1.602176634e-19},
                                                       {" cal ", {1, 2, -2}, 4.184},
                                                       {" Wh ", {1, 2, -2}, 3600},
                                                       {" Ah ", {0, 0, 1, 1}, 3600},
                                                       {" bar ", {1, -1, -2}, 1e5},
                                                       {" Torr ", {1, -1, -2}, 101325.0 / 760},
                                                       {" pc ", {0, 1}, 3.085677581491367e16},
                                                       {" yr year ", {0, 0, 1}, 31557600}};

inline constexpr UnitSymbol symbols_without_prefixes[] = {
    {" % percent ", {}, 1e-2},
    {" ppm ", {}, 1e-6},
    {" deg ° ", {}, std::numbers::pi / 180},
    {" degC °C ", {0, 0, 0, 0, 1}},
    {" degF °F ", {0, 0, 0, 0, 1}, 5.0 / 9},
    {" sec ", {0, 0, 1}},
    {" min ", {0, 0, 1}, 60},
    {" h hr hour ", {0, 0, 1}, 3600},
    {" d day ", {0, 0, 1}, 86400},
    {" rpm ", {0, 0, -1}, 1.0 / 60},
    {" angstrom \u00c5 \u212b ", {0, 1}, 1e-10},
    {" in ", {0, 1}, 0.0254},
    {" ft ", {0, 1}, 0.3048},
    {" yd ", {0, 1}, 0.9144},
    {" mi ", {0, 1}, 1609.344},
    {" au AU ", {0, 1}, 149597870700},
    {" ly ", {0, 1}, 299792458.0 * 31557600},
    {" ha ", {0, 2}, 1e4},
    {" gal ", {0, 3}, 3.785411784e-3},
    {" mph ", {0, 1, -1}, 0.44704},
    {" lb ", {1}, 0.45359237},
    {" oz ", {1}, 0.45359237 / 16},
    {" dyn ", {1, 1, -2}, 1e-5},
    {" lbf ", {1, 1, -2}, 4.4482216152605},
    {" erg ", {1, 2, -2}, 1e-7},
    {" hp ", {1, 2, -3}, 550 * 0.3048 * 4.4482216152605},
    {" atm ", {1, -1, -2}, 101325},
    {" mmHg ", {1, -1, -2}, 133.322387415},
    {" psi ", {1, -1, -2}, 4.4482216152605 / (0.0254 * 0.0254)}};

/// Each with its power of ten. Micro has three spellings: u, the micro sign and the Greek letter.
inline constexpr std::pair<std::string_view, int> si_prefixes[] = {
    {"", 0},   {"y", -24}, {"z", -21},     {"a", -18},     {"f", -15}, {"p", -12},
    {"n", -9}, {"u", -6},  {"\u00b5", -6}, {"\u03bc", -6}, {"m", -3},  {"c", -2},
    {"d", -1}, {"da", 1},  {"h", 2},       {"k", 3},       {"M", 6},   {"G", 9},
    {"T", 12}, {"P", 15},  {"E", 18},      {"Z", 21},      {"Y", 24}};

/// A whole symbol is read before a prefix is, so "ft" is a foot and not a femtotonne.
inline SiExponents in_si(std::string_view symbol) {
    const auto spells = [](const UnitSymbol& known, std::string_view name) {
        return name.find(' ') == name.npos &&
               known.names.find(" " + std::string(name) + " ") != name.npos;
    };
    const auto exponents = [](const UnitSymbol& known, int decades) {
        SiExponents si;
        for (std::size_t k = 0; k < known.exponents.size(); ++k) si[k] = known.exponents[k];
        si[7] = std::log(known.size) + decades * std::numbers::ln10;
        return si;
    };
    for (const UnitSymbol& known : symbols_without_prefixes) {
        if (spells(known, symbol)) return exponents(known, 0);
    }
    for (const auto& [prefix, decades] : si_prefixes) {
        for (const UnitSymbol& known : symbols_with_prefixes) {
            if (symbol.starts_with(prefix) && spells(known, symbol.substr(prefix.size())))
                return exponents(known, decades);
        }
    }
    fail("there is no unit '", printable(symbol),
         "': use symbols such as kg, m, s, K, N, J or mol, and 1 for a pure number");
}

}  // namespace ockham::detail::symbolic
