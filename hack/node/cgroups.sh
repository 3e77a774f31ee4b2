# The cluster's cgroups, on v1 and v2. Their host paths go into STATE/cgroups for the teardown.
# shellcheck shell=bash

cgroup_v2() { [[ $(stat -fc %T /sys/fs/cgroup) == cgroup2fs ]]; }
if cgroup_v2; then cgroup_version=2; else cgroup_version=1; fi

v1_hierarchies() { awk -F: '$2 != "" { print $2, $3 }' /proc/self/cgroup; }

enable_controllers() {
  local controller
  for controller in cpu cpuset memory pids io hugetlb; do
    if grep -qw $controller "$1/cgroup.controllers"; then echo +$controller >"$1/cgroup.subtree_control"; fi
  done
}

make_cgroup() { echo "$1" >>cgroups && mkdir -p "$1"; }

join_cgroups() {
  local controllers path mount group
  if ((cgroup_version == 2)); then
    # A v2 group with processes cannot hand controllers down, which rules out the caller's own.
    enable_controllers /sys/fs/cgroup
    make_cgroup /sys/fs/cgroup/cleanroom-cluster
    echo $$ >/sys/fs/cgroup/cleanroom-cluster/cgroup.procs
    return
  fi
  while read -r controllers path; do
    mount=$(findmnt -nf -t cgroup -O "$controllers" -o TARGET) || continue
    group=$mount${path%/}/cleanroom-cluster
    make_cgroup "$group"
    if [[ -e $group/cpuset.cpus ]]; then
      cat "$group/../cpuset.cpus" >"$group/cpuset.cpus"
      cat "$group/../cpuset.mems" >"$group/cpuset.mems"
    fi
    echo $$ >"$group/cgroup.procs"
  done <<<"$(v1_hierarchies)"
}

# For the same reason, the root of the new cgroup namespace must be left empty on v2.
leave_cgroup_root() {
  ((cgroup_version == 2)) || return 0
  mkdir -p /sys/fs/cgroup/cleanroom-cluster/system
  echo $$ >/sys/fs/cgroup/cleanroom-cluster/system/cgroup.procs
  enable_controllers /sys/fs/cgroup/cleanroom-cluster
}

mount_cgroups() {
  local controllers dir controller
  if ((cgroup_version == 2)); then
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    return
  fi
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while read -r controllers _; do
    dir=/sys/fs/cgroup/${controllers#name=}
    mkdir "$dir"
    mount -t cgroup -o "${controllers/#name=/none,name=}" cgroup "$dir"
    [[ $controllers == *,* ]] || continue
    for controller in ${controllers//,/ }; do ln -s "$dir" "/sys/fs/cgroup/$controller"; done
  done <<<"$(v1_hierarchies)"
}
