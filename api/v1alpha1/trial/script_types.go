package trial

// File is a file or a folder of files, from exactly one source.
// +kubebuilder:validation:XValidation:rule="(has(self.content)?1:0)+(has(self.configMap)?1:0)+(has(self.image)?1:0)==1",message="give exactly one of content, configMap and image"
type File struct {
	// path is where the file or folder goes. A relative path starts at the workdir
	// for an environment, and at $EVAL_FILES_DIR for a script.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path"`
	// content is the file's text, byte for byte.
	// +kubebuilder:validation:MaxLength=1048576
	// +optional
	Content *string `json:"content,omitempty"`
	// configMap takes the file, or a folder of files, from a ConfigMap's data or binaryData.
	// +optional
	ConfigMap *ConfigMapSource `json:"configMap,omitempty"`
	// image is an image whose files are copied into the folder at path.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Image string `json:"image,omitempty"`
	// subPath is the one folder of the image to take. The rest stays out of the container.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	SubPath string `json:"subPath,omitempty"`
	// executable gives a file from content or configMap mode 0755 in place of 0644.
	// +optional
	Executable bool `json:"executable,omitempty"`
}

// ConfigMapSource names a ConfigMap in the same namespace.
type ConfigMapSource struct {
	// name is the ConfigMap's name.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// key picks one entry. Without it, every entry becomes a file in the folder at path.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Key string `json:"key,omitempty"`
}

// EnvVar is an environment variable. Its value is never expanded.
type EnvVar struct {
	// name is the variable's name.
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// value is the variable's value.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	Value string `json:"value,omitempty"`
	// valueFrom takes the value from a Secret. It is masked in stored output.
	// +optional
	ValueFrom *EnvSource `json:"valueFrom,omitempty"`
}

// EnvSource says where a variable's value comes from.
type EnvSource struct {
	// secretKeyRef names a key of a Secret in the same namespace.
	SecretKeyRef SecretKey `json:"secretKeyRef"`
}

// SecretKey names one value of a Secret.
type SecretKey struct {
	// name is the Secret's name.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// key is the entry to read.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}

// Resources are a container's requests and limits: cpu, memory,
// ephemeral-storage, and extended resources such as nvidia.com/gpu.
type Resources struct {
	// requests are what the scheduler sets aside.
	// +kubebuilder:validation:MaxProperties=16
	// +optional
	Requests map[string]Quantity `json:"requests,omitempty"`
	// limits are what the container may not exceed.
	// +kubebuilder:validation:MaxProperties=16
	// +optional
	Limits map[string]Quantity `json:"limits,omitempty"`
}

// ScriptOptions are what graders' scripts and solutions have in common.
type ScriptOptions struct {
	// files are laid out just before the script runs.
	// +kubebuilder:validation:MaxItems=256
	// +listType=atomic
	// +optional
	Files []File `json:"files,omitempty"`
	// env is added to the image's environment, for this script alone.
	// +kubebuilder:validation:MaxItems=128
	// +listType=atomic
	// +optional
	Env []EnvVar `json:"env,omitempty"`
	// user is the numeric user that runs the script. The default is the environment's.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	User *int64 `json:"user,omitempty"`
	// timeout is the script's own clock. The default is 5m for a grader, and the
	// task's timeout for a solution.
	// +optional
	Timeout Duration `json:"timeout,omitempty"`
}
