#!/usr/bin/env bash
# Starts a Slurm of one node, whose files lie in STATE, and runs a command: cluster.sh STATE COMMAND...
# It must be the first process of its own namespaces, so that it reaches no other cluster and leaves no daemon.
set -euo pipefail
[[ $$ == 1 ]]
state=$1
shift

hostname node
ip link set lo up
# Slurm resolves no address on a machine that has only loopback.
ip link add near type veth peer name far
ip address add 192.0.2.1/24 dev near
ip link set near up
ip link set far up

mkdir "$state/control" "$state/node"
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=node(127.0.0.1)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$state/control
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/control.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/control.log
SlurmdLogFile=$state/node.log
NodeName=node NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=node Default=YES
END
slurmctld
slurmd
for _ in $(seq 120); do
	if [[ $(sinfo -h -o %T) == idle ]]; then
		"$@"
		exit
	fi
	sleep 0.5
done
cat "$state"/*.log
exit 1
