#include "cluster/rank.h"

int main(int argc, char** argv) { return mcpi::cluster::run_rank(argc, argv); }
