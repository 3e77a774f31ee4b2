package gateway

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cleanroom.dev/cleanroom/internal/protocol"
)

const (
	certificateSecret = "cleanroom-gateway-tls" // It is the Secret's name.
	certificateYears  = 10
)

// +kubebuilder:rbac:groups="",namespace=cleanroom-system,resources=secrets,verbs=create

// Certificate returns the gateway's own certificate and its PEM form, which runners
// trust and nothing else does. The first replica to start makes it.
func Certificate(ctx context.Context, cluster client.Client, namespace string) (tls.Certificate, string, error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: certificateSecret}, Type: corev1.SecretTypeTLS}
	err := cluster.Get(ctx, client.ObjectKeyFromObject(secret), secret)
	if apierrors.IsNotFound(err) {
		if secret.Data, err = selfSigned(time.Now()); err == nil {
			err = cluster.Create(ctx, secret)
		}
		if apierrors.IsAlreadyExists(err) {
			return Certificate(ctx, cluster, namespace)
		}
	}
	if err != nil {
		return tls.Certificate{}, "", fmt.Errorf("getting the gateway's certificate: %w", err)
	}
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	return pair, string(secret.Data[corev1.TLSCertKey]), err
}

// selfSigned uses P-256, whose signatures cost a small part of RSA's: every trial makes a handshake.
func selfSigned(now time.Time) (map[string][]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: protocol.ServerName}, DNSNames: []string{protocol.ServerName},
		NotBefore: now.AddDate(0, 0, -1), NotAfter: now.AddDate(certificateYears, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	return map[string][]byte{
		corev1.TLSCertKey: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), corev1.TLSPrivateKeyKey: keyPEM,
	}, err
}
