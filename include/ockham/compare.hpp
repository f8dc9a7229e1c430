#pragma once

#include <ockham/compare/candidate.hpp>
#include <ockham/compare/compare.hpp>
#include <ockham/compare/dominant_rows.hpp>
#include <ockham/compare/explain.hpp>
#include <ockham/compare/families.hpp>
#include <ockham/compare/grouping.hpp>
#include <ockham/compare/leaks.hpp>
#include <ockham/compare/markers.hpp>
#include <ockham/compare/screen.hpp>
#include <ockham/compare/structure.hpp>
