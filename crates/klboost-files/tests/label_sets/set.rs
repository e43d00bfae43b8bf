//! A temporary folder of images and labels, and what is read from it in a form easy to compare.

use std::fs;
use std::path::{Path, PathBuf};

use image::GrayImage;
use klboost::Rect;
use klboost_files::{FileError, LabelledImage, Labels, Object};
use tempfile::TempDir;

pub struct Set(TempDir);

impl Set {
    /// A folder with these blank images, each 200x100.
    pub fn with_images(names: &[&str]) -> Self {
        let set = Self(tempfile::tempdir().unwrap());
        names.iter().for_each(|name| GrayImage::new(200, 100).save(set.place(name)).unwrap());
        set
    }

    /// The full path of `name`, whose folder then exists.
    pub fn place(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.place(name), content).unwrap();
        self
    }

    pub fn try_read(&self, name: &str) -> Result<Labels, FileError> {
        Labels::read(&self.0.path().join(name))
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Labels {
        self.try_read(name).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, name: &str, reason: &str) {
        let message = self.try_read(name).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }

    /// A line for each image: `a.png cat 10,20,30,40 ?dog 1,2,3,4`, where `?` marks an ignored box.
    pub fn lines(&self, images: &[LabelledImage]) -> Vec<String> {
        let line = |LabelledImage { path, objects }: &LabelledImage| {
            let path = path.strip_prefix(&self.0).unwrap_or(Path::new("outside"));
            let path = path.to_string_lossy().replace('\\', "/");
            objects.iter().fold(path, |line, object| format!("{line} {}", describe(object)))
        };
        images.iter().map(line).collect()
    }

    /// The [lines](Self::lines) of the training split.
    #[track_caller]
    pub fn training(&self, name: &str) -> Vec<String> {
        self.lines(&self.read(name).images)
    }
}

fn describe(Object { bounds: Rect { x, y, width, height }, ignore, class, .. }: &Object) -> String {
    let (mark, class) = (if *ignore { "?" } else { "" }, class.as_deref().unwrap_or("-"));
    format!("{mark}{class} {x:.0},{y:.0},{width:.0},{height:.0}")
}

#[track_caller]
pub fn assert_told<'a>(errors: impl IntoIterator<Item = &'a FileError>, expected: &[&str]) {
    let told: Vec<_> = errors.into_iter().map(ToString::to_string).collect();
    let agree = told.iter().zip(expected).all(|(told, expected)| told.contains(expected));
    assert!(agree && told.len() == expected.len(), "{told:#?}");
}

/// labelImg's file for an image of this size, with one cat at 10,20,30,40.
pub fn voc(filename: &str, (width, height): (u32, u32)) -> String {
    format!(
        "<annotation verified=\"yes\">\n<folder>photos</folder><filename>{filename}</filename>\n\
         <path>C:\\Users\\me\\photos\\{filename}</path>\n\
         <size><width>{width}</width><height>{height}</height><depth>3</depth></size>\n\
         <object><name>cat</name><difficult>0</difficult>\n\
         <bndbox><xmin>10</xmin><ymin>20</ymin><xmax>40</xmax><ymax>60</ymax></bndbox>\n\
         </object></annotation>"
    )
}

pub const COCO: &str = r#"{"categories": [
  {"id": 0, "name": "pets", "supercategory": "none"},
  {"id": 1, "name": "cat", "keypoints": ["Left Eye", "nose"]}],
 "images": [{"id": "7", "file_name": "a.png", "width": 200, "height": 100},
  {"id": 8, "file_name": "b.png"}],
 "annotations": [
  {"image_id": 7, "category_id": 1, "bbox": [10, "20.0", 30, 40], "keypoints": [15, 25, 2, 20, 30, 1]},
  {"image_id": 7, "category_id": 1, "bbox": [50, 0, 9, 9], "keypoints": [55, 5, 2, 0, 0, 0]},
  {"image_id": 7, "category_id": 1, "bbox": [90, 0, 80, 80], "iscrowd": 1, "segmentation": {"counts": "x"}},
  {"image_id": 8, "category_id": 1, "bbox": [1, 1, 0, 5]}]}"#;

pub const CVAT: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<annotations><version>1.1</version><meta><task><subset>Test</subset></task></meta>
 <image id="0" name="a.png" subset="Test" width="200" height="100">
  <box label="cat" xtl="10.00" ytl="20.00" xbr="40.00" ybr="60.00"/>
  <box label="cat" xtl="100" ytl="40" xbr="140" ybr="60" rotation="90.00">
   <attribute name="difficult">true</attribute></box>
  <polygon label="dog" points="5,6;15,8;9,26"/>
  <ellipse label="dog" cx="50" cy="50" rx="10" ry="5"/>
  <polyline label="road" points="1,1;9,9"/><tag label="day"/>
 </image>
 <image id="1" name="b.png" width="200" height="100"/>
</annotations>"#;

pub const IMGLAB: &str = "<?xml version='1.0' encoding='ISO-8859-1'?>
<?xml-stylesheet type='text/xsl' href='image_metadata_stylesheet.xsl'?>
<dataset><name>imglab dataset</name><images>
 <image file='/home/me/set/images/a.png'>
  <box top='20' left='10' width='30' height='40'><label>cat</label>
   <part name='01' x='20' y='30'/><part name='00' x='15' y='25'/></box>
  <box top='1' left='2' width='3' height='4' ignore='1'/>
 </image>
 <image file='images/b.png' width='200' height='100'></image>
</images></dataset>";

pub const INFO: &str = "images\\a.png  2  10 20 30 40\t1 2 3 4\r\n\r\nimages/b.png 0\r\n";

pub const YOLO_ROWS: &str = "0 0.125 0.4 0.15 0.4\n1 0.025 0.06 0.075 0.08 0.045 0.26\n";

pub const DATA_YAML: &str = "train: ../train/images\nval: ../valid/images\ntest: ../test/images\n\n\
                             nc: 2\nnames: ['cat', 30]\n\nroboflow:\n  version: 1\n";

pub fn vec_file(samples: &[GrayImage]) -> Vec<u8> {
    let header = [samples.len() as u32, samples[0].len() as u32, 0].map(u32::to_le_bytes);
    let mut bytes = header.concat();
    for sample in samples {
        bytes.push(0);
        bytes.extend(sample.iter().flat_map(|&pixel| [pixel, 0]));
    }
    bytes
}

pub fn waves(width: u32, height: u32, phase: f32) -> GrayImage {
    GrayImage::from_fn(width, height, |x, y| {
        let wave = (x as f32 * 0.3 + phase).sin() + (y as f32 * 0.5 - 2.0 * phase).cos();
        [(128.0 + 50.0 * wave) as u8].into()
    })
}
