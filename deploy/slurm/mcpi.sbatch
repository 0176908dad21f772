#!/usr/bin/env bash
# One mcpi service on 8 nodes of 8 GPUs.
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

# As variables, these give way to your flags.
export MCPI_DEVICE=${MCPI_DEVICE:-gpu} MCPI_LISTEN=${MCPI_LISTEN:-0.0.0.0:31415}

listen=$MCPI_LISTEN
[[ " $*" =~ \ --listen[\ =]([^ ]+) ]] && listen=${BASH_REMATCH[1]}
# This script and rank 0 both run on the first node.
echo "Connect with: mcpi-client estimate --server ${listen/#0.0.0.0/$(hostname)}" \
  "--token-file $(printf %q "$(realpath "$token_file")")"

# A node's ranks deal its GPUs out among themselves, so each must see them all.
exec srun --mpi=pmix --kill-on-bad-exit --export=ALL --gpu-bind=none --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  mcpi-cluster --token-file "$token_file" "$@"
