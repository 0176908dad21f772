#!/usr/bin/env bash
# One mcpi service on 8 nodes of 8 GPUs. This script has not been run under Slurm.
#
# Usage: sbatch mcpi.sbatch TOKEN_FILE [mcpi-server's flags]
#
#SBATCH --job-name=mcpi
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --cpus-per-task=2
#SBATCH --time=04:00:00
# A minute before the time is up, running jobs are handed their state.
#SBATCH --signal=TERM@60
set -euo pipefail

token_file=${1:?usage: sbatch mcpi.sbatch TOKEN_FILE [flags]}
shift

# This script and rank 0 both run on the first node.
echo "Connect with: mcpi-client estimate --server $(hostname):31415"
exec srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  mcpi-cluster --device gpu --listen 0.0.0.0:31415 --token-file "$token_file" "$@"
