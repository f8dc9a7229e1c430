#pragma once

#include <ockham/compare/candidate.hpp>
#include <ockham/compare/compare.hpp>
#include <ockham/compare/grouping.hpp>
#include <ockham/compare/leaks.hpp>
#include <ockham/compare/screen.hpp>
