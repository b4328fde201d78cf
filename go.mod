module gestalt

go 1.27.5

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/anishathalye/porcupine v1.3.1
	github.com/aws/aws-lambda-go v1.55.1
	github.com/aws/aws-sdk-go-v2 v1.51.6
	github.com/aws/aws-sdk-go-v2/config v1.34.7
	github.com/aws/aws-sdk-go-v2/service/batch v1.78.4
	github.com/aws/aws-sdk-go-v2/service/dynamodb v1.76.3
	github.com/aws/aws-sdk-go-v2/service/ecr v1.72.3
	github.com/aws/aws-sdk-go-v2/service/s3 v1.119.7
	github.com/aws/aws-sdk-go-v2/service/secretsmanager v1.53.6
	github.com/aws/smithy-go v1.34.0
	github.com/dchest/captcha v1.1.0
	github.com/gen2brain/avif v0.4.4
	github.com/gen2brain/heic v0.4.5
	github.com/go-text/typesetting v0.3.5
	github.com/gofrs/flock v0.13.2
	github.com/golang-jwt/jwt/v5 v5.4.0
	github.com/gomlx/compute-onnx v0.1.46
	github.com/google/pprof v0.0.0-20261016150608-1facf8f91b50
	github.com/hashicorp/golang-lru/v2 v2.0.7
	github.com/hhrutter/tiff v1.0.8
	github.com/kovidgoyal/imaging v1.9.0
	github.com/mojocn/base64Captcha v1.3.8
	github.com/pelletier/go-toml/v2 v2.4.3
	github.com/prometheus/client_golang v1.25.0
	github.com/prometheus/procfs v0.22.0
	github.com/rogpeppe/go-internal v1.16.0
	github.com/rwcarlsen/goexif v0.0.0-20190401172101-9e8deecbddbd
	github.com/schollz/progressbar/v3 v3.19.1
	github.com/spf13/cobra v1.10.2
	github.com/spf13/pflag v1.0.9
	github.com/tphakala/go-mp3 v0.4.0
	github.com/tphakala/simd v1.16.0
	github.com/yalue/onnxruntime_go v1.38.1
	go.jolheiser.com/hcaptcha v0.0.4
	go.yaml.in/yaml/v3 v3.0.6
	golang.org/x/image v0.49.0
	golang.org/x/net v0.65.0
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.49.0
	golang.org/x/text v0.45.0
	gonum.org/v1/gonum v0.18.0
	google.golang.org/protobuf v1.36.12
	modernc.org/sqlite v1.64.0
	mvdan.cc/sh/v3 v3.15.0
)

require (
	github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream v1.8.5 // indirect
	github.com/aws/aws-sdk-go-v2/credentials v1.22.7 // indirect
	github.com/aws/aws-sdk-go-v2/feature/ec2/imds v1.20.21 // indirect
	github.com/aws/aws-sdk-go-v2/internal/configsources v1.5.24 // indirect
	github.com/aws/aws-sdk-go-v2/internal/endpoints/v2 v2.8.24 // indirect
	github.com/aws/aws-sdk-go-v2/internal/v4a v1.5.24 // indirect
	github.com/aws/aws-sdk-go-v2/service/internal/accept-encoding v1.13.35 // indirect
	github.com/aws/aws-sdk-go-v2/service/internal/checksum v1.11.25 // indirect
	github.com/aws/aws-sdk-go-v2/service/internal/endpoint-discovery v1.13.20 // indirect
	github.com/aws/aws-sdk-go-v2/service/internal/presigned-url v1.14.24 // indirect
	github.com/aws/aws-sdk-go-v2/service/internal/s3shared v1.21.6 // indirect
	github.com/aws/aws-sdk-go-v2/service/signin v1.16.7 // indirect
	github.com/aws/aws-sdk-go-v2/service/sso v1.41.7 // indirect
	github.com/aws/aws-sdk-go-v2/service/ssooidc v1.46.7 // indirect
	github.com/aws/aws-sdk-go-v2/service/sts v1.57.7 // indirect
	github.com/beorn7/perks v1.0.1 // indirect
	github.com/cespare/xxhash/v2 v2.3.0 // indirect
	github.com/dustin/go-humanize v1.1.0 // indirect
	github.com/ebitengine/purego v0.8.3 // indirect
	github.com/golang/freetype v0.0.0-20170609003504-e2365dfdc4a0 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/kovidgoyal/go-parallel v1.1.1 // indirect
	github.com/kovidgoyal/go-shm v1.0.0 // indirect
	github.com/mattn/go-isatty v0.0.24 // indirect
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/munnerz/goautoneg v0.0.0-20191010083416-a7dc8b61c822 // indirect
	github.com/ncruces/go-strftime v1.1.0 // indirect
	github.com/prometheus/client_model v0.6.3 // indirect
	github.com/prometheus/common v0.72.0 // indirect
	github.com/remyoudompheng/bigfft v0.0.0-20230129092748-24d4a6f8daec // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	github.com/tetratelabs/wazero v1.9.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
	modernc.org/libc v1.80.1 // indirect
	modernc.org/mathutil v1.7.1 // indirect
	modernc.org/memory v1.12.1 // indirect
)
