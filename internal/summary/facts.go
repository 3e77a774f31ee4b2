package summary

import (
	"maps"
	"slices"
	"strconv"
	"unique"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

// fact is an infra variable of which the status lists the distinct values.
type fact int

const (
	factDifference fact = iota
	factNode
	factInstanceType
	factArchitecture
	factCPUModel
	factVisibleCores
	factKernel
	factKubelet
	factRuntime
	factCgroup
	factRuntimeClass
	factParallelism
	factInjected
	factCount
)

type infraStatus = v1alpha1.InfraStatus

// facts says where each fact goes in the status, and under what name it can confound a comparison.
var facts = [factCount]struct {
	field, variable string
	// noneIsValue says that having none is a setting, where otherwise it means unknown.
	noneIsValue bool
	text        func(*infraStatus) *[]string
	numbers     func(*infraStatus) *[]int32
}{
	factDifference:   {field: "differences", text: func(s *infraStatus) *[]string { return &s.Differences }},
	factNode:         {field: "nodes", text: func(s *infraStatus) *[]string { return &s.Nodes }},
	factInstanceType: {field: "instanceTypes", variable: "instanceType", text: func(s *infraStatus) *[]string { return &s.InstanceTypes }},
	factArchitecture: {field: "architectures", variable: "architecture", text: func(s *infraStatus) *[]string { return &s.Architectures }},
	factCPUModel:     {field: "cpuModels", variable: "cpuModel", text: func(s *infraStatus) *[]string { return &s.CPUModels }},
	factVisibleCores: {field: "visibleCores", variable: "visibleCores", numbers: func(s *infraStatus) *[]int32 { return &s.VisibleCores }},
	factKernel:       {field: "kernels", variable: "kernel", text: func(s *infraStatus) *[]string { return &s.Kernels }},
	factKubelet:      {field: "kubeletVersions", variable: "kubeletVersion", text: func(s *infraStatus) *[]string { return &s.KubeletVersions }},
	factRuntime:      {field: "runtimeVersions", variable: "runtimeVersion", text: func(s *infraStatus) *[]string { return &s.RuntimeVersions }},
	factCgroup:       {field: "cgroupVersions", variable: "cgroupVersion", numbers: func(s *infraStatus) *[]int32 { return &s.CgroupVersions }},
	factRuntimeClass: {field: "runtimeClasses", variable: "runtimeClass", noneIsValue: true, text: func(s *infraStatus) *[]string { return &s.RuntimeClasses }},
	factParallelism:  {field: "parallelism", variable: "parallelism", numbers: func(s *infraStatus) *[]int32 { return &s.Parallelism }},
	factInjected:     {field: "injectedContainers", variable: "injectedContainers", noneIsValue: true, text: func(s *infraStatus) *[]string { return &s.InjectedContainers }},
}

// valueSet holds distinct values, interned since every variant sees much the same.
type valueSet map[unique.Handle[string]]struct{}

func (s valueSet) add(value string) {
	if value != "" {
		s[unique.Make(clipName(value, maxValueLength))] = struct{}{}
	}
}

func (s valueSet) addNumber(value int) {
	if value > 0 {
		s.add(strconv.Itoa(value))
	}
}

// first returns the lowest values in order.
func (s valueSet) first(limit int) []string {
	var held firstKeys[struct{}]
	for value := range s {
		held.at(value.Value(), limit)
	}
	var values []string
	for _, e := range held {
		values = append(values, e.key)
	}
	return values
}

func (s valueSet) firstNumbers(limit int) []int32 {
	var numbers []int32
	for value := range s {
		number, _ := strconv.ParseInt(value.Value(), 10, 32) // saturates
		numbers = append(numbers, int32(number))
	}
	slices.Sort(numbers)
	return head(numbers, limit)
}

func (s valueSet) equals(other valueSet) bool { return maps.Equal(s, other) }

func (s valueSet) overlaps(other valueSet) bool {
	for value := range s {
		if _, ok := other[value]; ok {
			return true
		}
	}
	return false
}
