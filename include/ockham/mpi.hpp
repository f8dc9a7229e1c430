#pragma once

// Work spread over the ranks of an MPI communicator. Link ockham::mpi; nothing else needs MPI.

#include <ockham/mpi/linear.hpp>
#include <ockham/mpi/neighbors.hpp>
#include <ockham/mpi/symbolic.hpp>
#include <ockham/mpi/together.hpp>
#include <ockham/mpi/validate.hpp>
