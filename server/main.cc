#include "server/daemon.h"

int main(int argc, char** argv) { return mcpi::server::run_daemon(argc, argv); }
